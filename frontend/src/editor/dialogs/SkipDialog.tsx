/** Asks why a document is skipped. */
import { Dialog } from "../../shell/Dialog";
import { Form } from "../../shell/Form";
import { useDraft } from "../../shell/useDraft";

const USUAL = ["Not relevant", "Another language", "A duplicate", "Too hard for now"];

interface Props {
  onSkip: (reason: string) => void;
  onClose: () => void;
}

export function SkipDialog({ onSkip, onClose }: Props) {
  const [reason, setReason] = useDraft("skip reason", "");
  const skip = (why: string) => {
    setReason("");
    onClose();
    onSkip(why.trim());
  };
  return (
    <Dialog title="Skip this document" onClose={onClose}>
      <p className="quiet small">It will neither train the model nor be exported as finished.</p>
      <Form className="inline" onSend={() => skip(reason)}>
        <input
          data-first
          aria-label="Reason"
          placeholder="Why?"
          maxLength={500}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <button className="primary">Skip</button>
      </Form>
      <div className="wrap small">
        {USUAL.map((why) => (
          <button key={why} onClick={() => skip(why)}>
            {why}
          </button>
        ))}
      </div>
    </Dialog>
  );
}
