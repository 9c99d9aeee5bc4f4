/** The attributes that mentions may have. */
import { useMutation } from "@tanstack/react-query";
import { answer, client, inProject, type Schema } from "../api/client";
import { useRefresh } from "../api/queries";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";
import { splitNames } from "./NewLabel";

export function AttributeSettings({ project }: { project: Schema["Project"] }) {
  const [name, setName] = useDraft("attribute", "");
  const [values, setValues] = useDraft("attribute values", "");
  const refresh = useRefresh(project.id);
  const add = useMutation({
    mutationFn: () =>
      answer(
        client.POST("/api/v1/projects/{project_id}/attributes/", {
          ...inProject(project.id),
          body: { name, values: splitNames(values) },
        }),
      ),
    onSuccess: () => {
      setName("");
      setValues("");
      return refresh();
    },
  });
  return (
    <Form className="card stack" aria-label="Attributes" onSend={() => add.mutate()}>
      <h2>Attributes</h2>
      <ul className="breakable">
        {project.attributes.map((attribute) => (
          <li key={attribute.name}>
            {attribute.name}{" "}
            <span className="quiet small">{attribute.values.join(", ") || "on or off"}</span>
          </li>
        ))}
      </ul>
      <label>
        New attribute
        <input
          required
          placeholder="Certainty"
          value={name}
          onChange={(e) => setName(e.target.value)}
        />
      </label>
      <label>
        Its values, unless it is only on or off
        <input
          placeholder="possible, certain"
          value={values}
          onChange={(e) => setValues(e.target.value)}
        />
      </label>
      <Failure error={add.error} />
      <button disabled={add.isPending}>Add attribute</button>
    </Form>
  );
}
