/** Says why a press finished nothing. */
export function TooSoon() {
  return (
    <p role="status" className="small quiet">
      That came too soon after the page changed, and did nothing. Have a look, and press again.
    </p>
  );
}
