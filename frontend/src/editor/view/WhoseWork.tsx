/** Says so when the work in view is not simply yours and the reference. */
import { Link } from "wouter";
import type { Schema } from "../../api/client";
import { may } from "../../projects/roles";
import { Unfinished } from "../../review/Unfinished";
import { Notice } from "../../shell/Notice";

/** Whose unfinished work it is that accepting this copy would take the place of, if anyone's. */
export function overtakenIn({ whose, state, reason, held_by, unfinished }: Schema["Document"]) {
  const others = held_by[0] ?? (reason ? undefined : unfinished[0]?.annotator);
  return whose === "copy" && state === "in_progress" ? others : undefined;
}

export function WhoseWork({
  project,
  document,
}: {
  project: Schema["Project"];
  document: Schema["Document"];
}) {
  const { whose, annotator, held_by, is_disputed, status, unfinished } = document;
  const others = new Intl.ListFormat("en").format(held_by);
  const said = [
    {
      own: "",
      abandoned: "",
      twice: "This one is annotated twice. You don’t see each other’s work.",
      copy: "This is your own copy. The work that is accepted first trains and exports, and a reviewer sees where others differ.",
      colleague: is_disputed
        ? `This is ${annotator || "the loaded file"}’s reading, one side of a dispute.`
        : `This is ${annotator ? `${annotator}’s` : "the loaded file’s"} finished work. Your changes become the reference, and theirs is kept as it is.`,
      reviewed: !document.is_reference
        ? "This is a reviewer’s correction of one reading. It is not the reference yet."
        : `This is the reviewed reference${annotator && `, last changed by ${annotator}`}.`,
    }[whose],
    others && status === "open" && whose !== "twice" && `It is also with ${others}.`,
  ].filter(Boolean);
  const canAdjudicate =
    is_disputed && !(whose === "reviewed" && status === "open") && may(project, "reviewer");
  return (
    (said.length > 0 || canAdjudicate || unfinished.length > 0) && (
      <Notice>
        {said.join(" ")}{" "}
        {canAdjudicate && (
          <Link href={`/projects/${project.id}/adjudicate/${document.id}`}>
            People differ on it: adjudicate.
          </Link>
        )}
        {unfinished.map((left) => (
          <Unfinished key={left.work} project={project} documentId={document.id} {...left} />
        ))}
      </Notice>
    )
  );
}
