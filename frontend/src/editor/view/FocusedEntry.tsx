/** What is said about the focused mention, and the buttons that change it. */
import { codesOf } from "../codes";
import { accept, reject, relabel } from "../commands";
import { setDetail } from "../details";
import { arm } from "../focus";
import { questionOf } from "../items";
import { linksOf, relationsOf } from "../links";
import { alsoLabel, merge } from "../alternatives";
import type { Item } from "../state";
import type { ListProps } from "./MentionList";
import { Alternatives } from "./Alternatives";

type Props = ListProps & { item: Item };

export function FocusedEntry(props: Props) {
  const { item, state, links, run } = props;
  const [question, open] = [questionOf(item), state.work.status === "open"];
  const said = [
    ...item.details.filter(({ kind }) => kind === "note").map(({ value }) => `✎ ${value}`),
    ...relationsOf(state, item).map((relation) => relation.said),
    ...linksOf(state, item, links),
  ];
  return (
    <>
      {item.mention?.flag && (
        <p className="flag small">
          {item.mention.flag}{" "}
          {open && (
            <button className="plain" onClick={() => run(accept)}>
              It is right
            </button>
          )}
        </p>
      )}
      {question && (
        <p className="flag small">
          {question}{" "}
          {open && (
            <button
              className="plain"
              onClick={() => run(setDetail({ kind: "question", name: "" }, null))}
            >
              Clear
            </button>
          )}
        </p>
      )}
      {said.map((line, at) => (
        <p key={at} className="links small quiet">
          {line}
        </p>
      ))}
      {open && <Alternatives state={state} item={item} run={run} />}
      {open && <Buttons {...props} />}
    </>
  );
}

function Buttons({ item, state, colours, run, request, isCoded }: Props) {
  const labels = [...colours.keys()];
  const others = labels.filter((name) => name !== item.label);
  return (
    <div className="wrap buttons small">
      {(isCoded || codesOf(item).length > 0) && (
        <button onClick={() => request("codes")}>Code</button>
      )}
      {item.mention && <button onClick={() => run(reject)}>Remove</button>}
      <button aria-pressed={state.armed === "fragment"} onClick={() => run(arm("fragment"))}>
        Add fragment
      </button>
      <button aria-pressed={state.armed === "head"} onClick={() => run(arm("head"))}>
        Share head
      </button>
      <button onClick={() => run(merge)}>Merge</button>
      <button onClick={() => request("details")}>Details</button>
      <button onClick={() => request("question")}>Flag</button>
      {others.length > 0 && (
        <select
          aria-label="Label"
          value={item.label}
          onChange={({ target }) => {
            // No label has a blank in its name.
            const [name = "", isSecond] = target.value.split(" ");
            run((isSecond ? alsoLabel : relabel)(name));
            target.blur();
          }}
        >
          {labels.map((name) => (
            <option key={name}>{name}</option>
          ))}
          <optgroup label="As a second label">
            {others.map((name) => (
              <option key={name} value={`${name} too`}>
                + {name}
              </option>
            ))}
          </optgroup>
        </select>
      )}
    </div>
  );
}
