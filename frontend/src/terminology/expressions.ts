/** SNOMED CT expressions. The server reads and checks them. */
import { answer, client, type Schema } from "../api/client";

/** Whether it begins as one does. */
export const isExpression = (text: string) =>
  /^\s*(===|<<<|[1-9]\d{5,17}\s*(\|[^|]*\|\s*)?[:+])/.test(text);

/** A server does not say here which code system it has, so its codes have to look the part. */
export const canBeRefined = ({ kind, url }: Schema["Terminology"], code: string) =>
  (kind === "SNOMED CT" || url !== "") && (isExpression(code) || /^[1-9]\d{5,17}$/.test(code));

export const checkedExpression = (
  { id }: Schema["Terminology"],
  body: Schema["ExpressionRequest"],
) =>
  answer(
    client.POST("/api/v1/terminologies/{terminology_id}/expression/", {
      params: { path: { terminology_id: id } },
      body,
    }),
  );
