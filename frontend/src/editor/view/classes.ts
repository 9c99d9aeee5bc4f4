/** A `className` of some names that always apply, and those whose condition holds. */
export const classes = (always: string, sometimes: Record<string, unknown>) =>
  [always, ...Object.keys(sometimes).filter((name) => sometimes[name])].join(" ");
