/** Adding and removing a mention's binary relations. */
import { useState } from "react";
import { relate, removeDetail } from "../details";
import { inWords } from "../fragments";
import { itemsOf } from "../items";
import { relationsOf } from "../links";
import type { Item, State } from "../state";
import type { Run } from "../view/props";

interface Props {
  declared: string[];
  state: State;
  item: Item;
  run: Run;
}

let lastType = "";

/** With the words that follow it, which tell two of the same apart. */
function named({ text }: State, { label, fragments, place }: Item): string {
  const cut = (words: string, most: number) =>
    words.length > most ? `${words.slice(0, most).replace(/\s+\S*$/, "")}…` : words;
  const after = text
    .slice(place[1], place[1] + 30)
    .join("")
    .replace(/\s+/g, " ");
  return `“${cut(inWords(text, fragments), 50)}”${cut(after, 24)} (${label})`;
}

export function Relations({ declared, state, item, run }: Props) {
  const used = [...state.work.details.values()].filter(({ kind }) => kind === "relation");
  const types = [...new Set([...declared, ...used.map(({ name }) => name)])];
  const [type, setType] = useState(lastType || (types[0] ?? ""));
  const [chosen, setChosen] = useState("");
  const distance = ({ place }: Item) => Math.abs(place[0] - item.place[0]);
  const others = itemsOf(state)
    .filter((other) => other !== item)
    .sort((a, b) => distance(a) - distance(b));
  const target = others.find(({ key }) => key === chosen) ?? others[0];
  return (
    <section className="stack tight" aria-label="Relations">
      <h3>Relations</h3>
      {relationsOf(state, item).map(({ detail, said }) => (
        <p key={`${detail.mention} ${detail.name} ${detail.other}`} className="spread">
          {said}
          <button className="plain small" onClick={() => run(removeDetail(detail))}>
            Remove<span className="unseen"> {said}</span>
          </button>
        </p>
      ))}
      {target ? (
        <form
          className="inline"
          onSubmit={(event) => {
            event.preventDefault();
            rememberType(type);
            run(relate(type, target.key));
          }}
        >
          <input
            required
            aria-label="Type of relation"
            placeholder="Type, such as Causes"
            list="relation-types"
            maxLength={100}
            value={type}
            onChange={(event) => setType(event.target.value)}
          />
          <datalist id="relation-types">
            {types.map((known) => (
              <option key={known} value={known} />
            ))}
          </datalist>
          <select aria-label="To" value={target.key} onChange={(e) => setChosen(e.target.value)}>
            {others.map((other) => (
              <option key={other.key} value={other.key}>
                {named(state, other)}
              </option>
            ))}
          </select>
          <button>Relate</button>
        </form>
      ) : (
        <p className="quiet small">There is no other mention to relate it to.</p>
      )}
    </section>
  );
}

function rememberType(type: string) {
  lastType = type;
}
