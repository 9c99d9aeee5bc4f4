/** Says why a press did nothing. */
import { Notice } from "../../shell/Notice";

export function TooSoon() {
  return (
    <Notice tone="warning">
      <strong>That came too soon, and did nothing.</strong> Have a look, and press again.
    </Notice>
  );
}
