/** Steps through a long list, or jumps to a page. */
interface Props {
  page: number;
  size: number;
  total: number;
  onPage: (page: number) => void;
}

export function Pager({ page, size, total, onPage }: Props) {
  if (total <= size && page === 1) return null;
  const pages = Math.max(Math.ceil(total / size), 1);
  const jump = ({ valueAsNumber }: HTMLInputElement) => {
    const wanted = Math.min(Math.max(Math.round(valueAsNumber), 1), pages);
    if (wanted && wanted !== page) onPage(wanted);
  };
  return (
    <div className="pager small">
      <button data-repeats disabled={page === 1} onClick={() => onPage(Math.min(page - 1, pages))}>
        Previous
      </button>
      <label className="check quiet">
        Page
        <input
          key={page}
          type="number"
          min={1}
          max={pages}
          defaultValue={page}
          onBlur={(event) => jump(event.currentTarget)}
          onKeyDown={(event) => event.key === "Enter" && jump(event.currentTarget)}
        />
        of {pages.toLocaleString("en")}
      </label>
      <button data-repeats disabled={page >= pages} onClick={() => onPage(page + 1)}>
        Next
      </button>
    </div>
  );
}
