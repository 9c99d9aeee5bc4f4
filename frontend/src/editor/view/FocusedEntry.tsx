/** What is said about the focused mention, and the buttons that change it. */
import { codesOf } from "../codes";
import { accept, onSelected, reject, relabel } from "../commands";
import { setDetail } from "../details";
import { addEvent } from "../events";
import { arm } from "../focus";
import { questionOf } from "../items";
import { linkTheRest, restFor, startLinking } from "../linking";
import { Finding } from "../panel/Finding";
import { SuggestedDetails } from "../panel/SuggestedDetails";
import { allowedFor } from "../scheme";
import { alsoLabel, merge } from "../alternatives";
import type { Item } from "../state";
import type { ListProps } from "./MentionList";
import { Alternatives } from "./Alternatives";

type Props = ListProps & { item: Item };

export function FocusedEntry(props: Props) {
  const { item, state, references, run } = props;
  const [question, open] = [questionOf(item), state.work.status === "open"];
  const said = [
    ...item.details.filter(({ kind }) => kind === "note").map(({ value }) => `✎ ${value}`),
    ...references.filter((x) => x.mention === item.key).map((x) => `${x.name} ${x.value}`),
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
      {item.lacks && <p className="flag small">Required: {item.lacks}</p>}
      {item.suggested.length > 0 && (
        <div className="finding" role="group" aria-label="Suggested details">
          <SuggestedDetails {...{ state, item, run }} />
        </div>
      )}
      <Finding state={state} item={item} run={run} />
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

function Buttons({ item, state, colours, run, request, coded }: Props) {
  const labels = [...colours.keys()];
  const others = labels.filter((name) => name !== item.label);
  const { relations, roles } = allowedFor(state.scheme, item.label);
  const rest = restFor(state, item);
  return (
    <div className="wrap buttons small">
      {(relations.length > 0 || Boolean(roles?.length)) && (
        <button onClick={() => run(startLinking)}>Link</button>
      )}
      {rest > 0 && <button onClick={() => run(linkTheRest())}>Link {rest} unlinked to this</button>}
      {Boolean(roles?.length) && <button onClick={() => run(addEvent)}>Add event</button>}
      {(coded.has(item.label) || codesOf(item).length > 0) && (
        <button onClick={() => request("codes")}>Code</button>
      )}
      {item.mention && <button onClick={() => run(onSelected(reject))}>Remove</button>}
      <button aria-pressed={state.armed === "fragment"} onClick={() => run(arm("fragment"))}>
        Add fragment
      </button>
      <button aria-pressed={state.armed === "head"} onClick={() => run(arm("head"))}>
        Share head
      </button>
      <button onClick={() => run(merge)}>Merge</button>
      <button onClick={() => request("details")}>Note</button>
      <button onClick={() => request("question")}>Flag</button>
      {others.length > 0 && (
        <select
          aria-label="Label"
          value={item.label}
          onChange={({ target }) => {
            const second = others[target.selectedIndex - labels.length];
            run(second ? alsoLabel(second) : onSelected(relabel(target.value)));
            target.blur();
          }}
        >
          {labels.map((name) => (
            <option key={name}>{name}</option>
          ))}
          <optgroup label="As a second label">
            {others.map((name) => (
              <option key={name} value={`+ ${name}`}>
                + {name}
              </option>
            ))}
          </optgroup>
        </select>
      )}
    </div>
  );
}
