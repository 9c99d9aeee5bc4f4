/** Steps through a long list. */
interface Props {
  page: number;
  size: number;
  total: number;
  onPage: (page: number) => void;
}

export function Pager({ page, size, total, onPage }: Props) {
  if (total <= size && page === 1) return null;
  const shown = [(page - 1) * size + 1, Math.min(page * size, total), total];
  const [first, last, all] = shown.map((number) => number.toLocaleString("en"));
  return (
    <div className="pager small">
      <span className="quiet">
        {first}–{last} of {all}
      </span>
      <button disabled={page === 1} onClick={() => onPage(page - 1)}>
        Previous
      </button>
      <button disabled={page * size >= total} onClick={() => onPage(page + 1)}>
        Next
      </button>
    </div>
  );
}
