/** The frame around every page, and the page for what could not be fetched. */
import { type ReactNode, useEffect } from "react";
import { Link } from "wouter";
import { ApiError, csrfToken, isShutOut } from "../api/client";
import { useMe } from "../api/queries";
import { outbox } from "../editor/saving/delivery";
import { SaveState } from "../editor/saving/SaveState";
import { ThemeChoice } from "./ThemeChoice";

interface Props {
  trail?: { title: string; href?: string }[];
  children?: ReactNode;
}

export function Page({ trail = [], children }: Props) {
  const title = [...trail.map((step) => step.title).reverse(), "Suture"].join(" · ");
  useEffect(() => {
    document.title = title;
  }, [title]);
  const { data: me, error } = useMe();
  const hasTimedOut = !!me?.idle_minutes && error instanceof ApiError && error.status === 403;
  useEffect(() => {
    // The text leaves the screen. Unsent edits wait in the browser for the next login.
    if (hasTimedOut && !outbox.state().atRisk)
      location.assign(`/login/?idle&next=${encodeURIComponent(location.pathname)}`);
  }, [hasTimedOut]);
  return (
    <>
      <header className="top">
        <nav aria-label="Where you are">
          <Link href="/" className="brand">
            <img src="/static/suture/icon.svg" alt="" />
            Suture
          </Link>
          {trail.map(({ title, href }, depth) => (
            <span key={depth} className="step">
              {href ? <Link href={href}>{title}</Link> : title}
            </span>
          ))}
        </nav>
        <SaveState />
        <ThemeChoice />
        <Link href="/terminologies">Terminologies</Link>
        <a href="/api/v1/docs/">API</a>
        {me?.is_administrator && <Link href="/people">People</Link>}
        <Link href="/account" className="user" title="Your account">
          {document.getElementById("root")?.dataset.user}
        </Link>
        <form method="post" action="/logout/">
          <input type="hidden" name="csrfmiddlewaretoken" value={csrfToken()} />
          <button className="plain">Log out</button>
        </form>
      </header>
      {children}
    </>
  );
}

export function Unavailable({ error }: { error: Error }) {
  const status = error instanceof ApiError ? error.status : 0;
  const isLoggedOut =
    status === 403 && !error.message.startsWith("Only ") && !isShutOut(error.message);
  const heading =
    status === 404 ? "There is no such page" : isLoggedOut ? "You are logged out" : error.message;
  return (
    <Page>
      <main className="door">
        <div className="card">
          <h1>{heading}</h1>
          {status === 404 && <p>It may have been deleted, or you are no longer in its project.</p>}
          {status >= 400 && status < 500 && !isLoggedOut ? (
            <Link href="/">Go to your projects</Link>
          ) : (
            <a href={location.pathname + location.search}>{isLoggedOut ? "Log in" : "Try again"}</a>
          )}
        </div>
      </main>
    </Page>
  );
}
