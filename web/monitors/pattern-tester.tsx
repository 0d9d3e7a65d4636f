import { type ReactNode, useEffect, useRef, useState } from 'react';
import { counted, grouped } from '../../src/util/plain-text.ts';
import { useGet } from '../api/queries.ts';
import { Input, valuesOf } from '../ui/form.tsx';
import { Address } from '../ui/text.tsx';
import { fieldOf } from './settings-values.ts';

const TRIED = 'tried';
const EXAMPLES = 5;

/** Tests the ignore patterns as they are typed. The server matches them, with the same code as a crawl. */
export function PatternTester({ monitor }: { monitor?: string }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useState({ patterns: [] as string[], urls: [] as string[] });
  useEffect(() => {
    const form = box.current?.closest('form');
    if (!form) return;
    let timer: number | undefined;
    const readAfterPause = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(
        () => setTyped({ patterns: valuesOf(form).lines(fieldOf('ignore')), urls: valuesOf(form).lines(TRIED) }),
        250,
      );
    };
    readAfterPause();
    form.addEventListener('input', readAfterPause);
    return () => {
      clearTimeout(timer);
      form.removeEventListener('input', readAfterPause);
    };
  }, []);
  const enabled = typed.urls.length > 0 || (typed.patterns.length > 0 && monitor !== undefined);
  const { data, error } = useGet('POST /patterns/test', { body: { ...typed, monitor } }, { enabled, keep: true });
  const [tried] = (enabled && data?.urls) || [];
  const known = enabled && typed.patterns.length > 0 ? data?.known : undefined;
  return (
    <div className="tester" ref={box}>
      <Input
        name={TRIED}
        label="Try the patterns on an address"
        placeholder="https://example.com/page"
        spellCheck={false}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
      <div role="status" className="small">
        {error && <p className="error">{error.message}</p>}
        {tried && (
          <p className="strong">
            {tried.pattern === null ? 'No pattern matches it: it is checked.' : `It is ignored, by ${tried.pattern}`}
          </p>
        )}
        {known && known.tried > 0 && (
          <p>
            They match {grouped(known.matched)} of the {counted(known.tried, 'link')} that this monitor knows.
          </p>
        )}
        {known?.examples.slice(0, EXAMPLES).map((url) => (
          <p key={url}>
            <Address url={url} />
          </p>
        ))}
      </div>
    </div>
  );
}
