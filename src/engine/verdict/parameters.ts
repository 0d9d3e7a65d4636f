// What the name of a query parameter says about its job. Names are compared without capitals or punctuation.

export const plainName = (key: string): string => key.toLowerCase().replace(/%5[bd]|[^a-z\d]/g, '');

/** It says which page, or which part of a list: `id`, `topic_id`, `paged`, `query-1-page`. */
const SELECTS =
  /^(?:[cfnpt]|pg|no|nr|idx|cat|tag|title|name|slug|path|url|author|category|year|month|day|date|start|offset|from|after|before|cursor|skip|seite|limitstart|hl|lang|language|locale)$|id$|page|pagin/;
const PAGINATES = /^(?:pn|pgno?|pag|sida|side|sivu|strona|sayfa|first|begin|start(?:at|row|index|pos))$|offset$/;
const TRACKS = /^(?:utm|mc[ce]id|[a-z]{1,3}clid$|ref$|source$|ga$|gl$)/;
const SEARCHES = /^(?:[qsk]|query|search|searchterm|keywords?|terms?|text|word)$/;
const COMMANDS =
  /^(?:a|do|op|fn|act|cmd|job|run|exec|task|mode|func|function|verb|event|submit|command|method|operation|handler)$|action$/;

export const selectsPage = (key: string): boolean => [SELECTS, PAGINATES].some((names) => names.test(plainName(key)));
export const tracksVisitor = (key: string): boolean => TRACKS.test(plainName(key));
export const searches = (key: string): boolean => SEARCHES.test(plainName(key));
/** Its value says what to do. */
export const namesCommand = (key: string): boolean => COMMANDS.test(plainName(key));
/** These commands may also be things, as in `job=5` and `event=history-week`. */
export const mayNameThing = (key: string): boolean => /^(?:job|event|run)$/.test(plainName(key));

/** Commands that only show a page. */
export const isReadCommand = (value: string): boolean =>
  /^(?:|(?:view|show|list|read|display|browse)(?:[-_]?[a-z]+)?|index|home|main|default|page|details?|search|summary|overview|grid|(?:\w+[./])+(?:view|show|list|index))$/i.test(
    value,
  );

/** Commands that open another view of a page, in any application. */
export const isViewCommand = (value: string): boolean =>
  /^(?:edit|history|diff|revisions?|versions?|compare|export|source|raw|blame|annotate|backlinks?|admin)(?:[-_][a-z]+)?$/i.test(
    value,
  );

/** The name of an old revision's number. */
export const namesRevision = (key: string): boolean => /^(?:rev|revid|revision|revisionid|oldid|diff)$/.test(plainName(key));
