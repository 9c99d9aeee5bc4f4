// Starts the API's browsable page. It is a file, since the pages allow no inline script.
/* global SwaggerUIBundle */
const { schema, csrf } = document.getElementById("api").dataset;

SwaggerUIBundle({
  url: schema,
  dom_id: "#api",
  validatorUrl: null, // it would send the schema's address to swagger.io
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = csrf;
    return request;
  },
});
