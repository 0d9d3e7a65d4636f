import { Link, useLocation } from '@tanstack/react-router';
import { type ReactNode, useEffect, useRef } from 'react';
import logo from './logo.svg';
import { ThemeSwitch } from './theme.tsx';

/** The bar at the top, and the screen below it. */
export function Frame({ nav, tools, children }: { nav?: ReactNode; tools?: ReactNode; children: ReactNode }): ReactNode {
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const first = useRef(pathname);
  useEffect(() => {
    // The focused link may have been removed with the previous screen.
    if (pathname !== first.current && document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [pathname]);
  return (
    <>
      <header className="top">
        <button type="button" className="button skip" onClick={() => main.current?.focus()}>
          Skip to content
        </button>
        <div className="top-row">
          <Link to="/" className="brand">
            <img src={logo} alt="" width={26} height={26} />
            Linkproof
          </Link>
          {nav}
          <div className="tools">
            {tools}
            <ThemeSwitch />
          </div>
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {children}
      </main>
    </>
  );
}
