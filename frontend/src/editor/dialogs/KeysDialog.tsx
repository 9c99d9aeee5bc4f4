/** Every key and mouse gesture. */
import { Dialog } from "../../shell/Dialog";

const GROUPS: Record<string, [keys: string, meaning: string][]> = {
  "The focused mention": [
    ["← →", "Previous or next mention"],
    ["Space", "Accept it, with its suggested details"],
    ["Delete", "Reject or remove it"],
    ["_", "Reject its most doubtful suggested detail"],
    [".", "The model’s next alternative"],
    ["/", "Split a coordination; again for its next reading"],
    [",", "Merge a coordination, or with the next mention"],
    ["Shift+← →", "Move its end by a word"],
    ["Shift+↑ ↓", "Move its start by a word"],
    ["Alt+Shift+←", "The same four, by a character"],
    ["1 2 3 …", "Give it that label"],
    ["Alt+Shift+1", "Give its words a second label"],
    ["-", "Negated, or no longer"],
    ["Shift+A B …", "Give it the attribute’s value that has that key"],
    [":", "Write a note"],
    ["#", "Code it to a terminology"],
    ["!", "Flag it with a question"],
  ],
  "Links, and several at once": [
    [">", "Link it; then a target’s key, and a type’s if several fit"],
    ["Drag a tag", "Link it to another tag, or to a field"],
    ["$", "Link every unlinked mention to it"],
    ["|", "Show all links, or only its own"],
    ['"', "Keep it selected while you move on; or Shift+click tags"],
    ["Ctrl+A", "Select all mentions of its label"],
  ],
  "The document": [
    ["[  ]", "Previous or next document"],
    ["%", "Go to its fields"],
    ["'", "Choose a label by typing"],
    ["Enter", "Accept it with its suggestions, and open the next"],
    ["Ctrl+Enter", "Accept it without them, and open the next"],
    ["Shift+Delete", "Reject the rest of its suggestions"],
    ["Shift+Enter", "Skip it, with a reason"],
    ["<", "Reopen it"],
    ["Ctrl+Z", "Undo; with Shift, redo"],
    ["Ctrl+Shift+F", "Find the focused words in the project"],
    ["*", "The guideline"],
    ["@", "The history, from which a step can be restored"],
  ],
  "The mouse": [
    ["Click", "Focus a mention; again for the next on that word"],
    ["Drag", "Draw a mention, in place of suggestions there"],
    ["Alt+drag", "Draw exact characters"],
    ["Shift+drag", "Add words to the focused mention, or take them out"],
    ["Ctrl+drag", "Draw a mention that shares the focused one’s head"],
    ["+  &", "Make the next drag or click do one of those two"],
  ],
  "Keys on words": [
    ["\\", "Show them; again for further words"],
    ["a b c …", "One is a click on its word, and a second makes it a drag"],
    ["Esc", "Cancel the first, or hide them"],
  ],
  "The word cursor": [
    [";", "Show it, or put it away"],
    ["Arrows", "Move it; with Shift, select"],
    ["Space  1 2 …", "Make a mention of the selection"],
    ["/", "Make one, and split it"],
    ["+", "Add it to the focused mention, or take it out"],
    ["&", "Make one that shares the focused one’s head"],
  ],
};

export function KeysDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <div className="keys small">
        {Object.entries(GROUPS).map(([title, keys]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {keys.map(([key, meaning]) => (
                <div key={key}>
                  <dt className="wrap">
                    {key.split("  ").map((one) => (
                      <kbd key={one}>{one}</kbd>
                    ))}
                  </dt>
                  <dd>{meaning}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <p className="quiet small">On macOS, ⌘ stands for Ctrl and ⌥ for Alt.</p>
    </Dialog>
  );
}
