/** Says why a press finished nothing. */
export function TooSoon() {
  return (
    <p role="status" className="small">
      That came too soon, and did nothing. Have a look, and press again.
    </p>
  );
}
