/** One line that adds something to the scheme by its name. */
import { useMutation } from "@tanstack/react-query";
import { useRefresh } from "../api/queries";
import { Form } from "../shell/Form";
import { Failure } from "../shell/Notice";
import { useDraft } from "../shell/useDraft";

export function splitNames(typed: string): string[] {
  return typed.split(/[,;]/).filter((name) => name.trim());
}

interface Props {
  projectId: number;
  /** Such as "New relation". It is unique on the page. */
  title: string;
  placeholder?: string;
  /** The title of a second field, which takes a list. */
  values?: string;
  /** Names to offer. */
  among?: string[];
  send: (name: string, values: string[]) => Promise<unknown>;
}

export function AddForm({ projectId, title, placeholder = title, values, among, send }: Props) {
  const [name, setName, forgetName] = useDraft(title, "");
  const [listed, setListed, forgetListed] = useDraft(`${title}: values`, "");
  const refresh = useRefresh(projectId);
  const add = useMutation({
    mutationFn: (sent: [string, string]) => send(sent[0], splitNames(sent[1])),
    onSuccess: (_, sent) => {
      forgetName(sent[0]);
      forgetListed(sent[1]);
      return refresh();
    },
  });
  const offers = among && `offers ${title}`.replaceAll(" ", "-");
  return (
    <>
      <Form className="inline" onSend={() => add.mutate([name, listed])}>
        <input
          required
          dir="auto"
          aria-label={title}
          placeholder={placeholder}
          list={offers}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        {values && (
          <input
            aria-label={values}
            placeholder={values}
            value={listed}
            onChange={(event) => setListed(event.target.value)}
          />
        )}
        <button>Add</button>
        {among && (
          <datalist id={offers}>
            {among.map((offer) => (
              <option key={offer}>{offer}</option>
            ))}
          </datalist>
        )}
      </Form>
      <Failure error={add.error} />
    </>
  );
}
