// Why a link is not requested: it would do something, or it is a view that an application generates.

import type { Cause } from '../../model/outcome.ts';
import { changedBy, isRedLink, ownerOf } from '../../sites/applications.ts';
import { queryOf } from '../../util/url-parts.ts';
import type { Mark } from '../extract/document.ts';
import { actionIn, actionInQuery, logsOut } from './actions.ts';
import { UNWRITTEN } from './classify.ts';
import { isViewCommand, mayNameThing, namesCommand } from './parameters.ts';
import { carriesSecret, holdsToken } from './secrets.ts';
import { commandIn } from './signed-in.ts';

/** What a crawl knows of a link apart from its URL. */
export interface LinkContext {
  internal: boolean;
  /** The request would carry the user's credentials. */
  signedIn: boolean;
  /** The user named it. */
  given: boolean;
  /** A sitemap lists it, or an earlier crawl requested it. */
  listed: boolean;
  mark?: Mark;
  /** The name of the application that made the page with the link. */
  application?: string;
}

const SECRET: Cause = { reason: 'carries-token', evidence: 'It carries a secret, which a request might use up.' };
const SUBMITS: Cause = {
  reason: 'action-link',
  evidence: 'The page sends it by script or asks first, as it does for an action.',
};
const NOFOLLOW: Cause = {
  reason: 'application-view',
  evidence: 'It only varies the query of a page, and the link asks robots not to follow it.',
};

const action = (word: string): Cause => ({
  reason: 'action-link',
  evidence: `It looks like an action (${word}), which a request would carry out.`,
});

export const viewOf = (application: string | undefined): Cause => ({
  reason: 'application-view',
  evidence: `It is an admin, edit, history or other view that ${application ?? 'the application'} makes by itself.`,
});

const hasViewCommand = (url: string): boolean =>
  url.includes('?') &&
  [...new URLSearchParams(queryOf(url).replaceAll(';', '&'))].some(
    ([key, value]) => namesCommand(key) && !mayNameThing(key) && isViewCommand(value),
  );

/** Whether an own URL is one of an application's views. Its list of all pages is not. */
export function viewCause(url: string, application: string | undefined): Cause | undefined {
  const owner = ownerOf(url, 'views', application);
  if (owner) return ownerOf(url, 'index', application) ? undefined : viewOf(owner.name);
  return hasViewCommand(url) ? viewOf(application) : undefined;
}

/** The harm that a request would do, with or without credentials. For a `listed` page, the path is trusted. */
export function harmCause(url: string, listed = false): Cause | undefined {
  const word = listed ? actionInQuery(queryOf(url)) : actionIn(url);
  if (word) return action(word);
  if (carriesSecret(url)) return SECRET;
  const application = changedBy(url);
  return application && viewOf(application.name);
}

function redLinkCause(url: string, { given, mark, application }: LinkContext): Cause | undefined {
  if (mark === 'view') return viewOf(application);
  // MediaWiki's own red link only shows a form, or redirects once the page exists. Confluence's makes a draft.
  return given && url.includes('redlink=1') ? undefined : UNWRITTEN;
}

export function linkCause(url: string, context: LinkContext): Cause | undefined {
  const { internal, signedIn, given, listed, mark, application } = context;
  if (internal && (mark === 'unwritten' || isRedLink(url))) return redLinkCause(url, context);
  if (signedIn && logsOut(url)) return action('log out');
  const harm = harmCause(url, listed) ?? (mark === 'submits' && !given ? SUBMITS : undefined);
  if (harm || (listed ? !signedIn : given)) return harm;
  const view = internal && (mark === 'view' ? viewOf(application) : viewCause(url, application));
  if (view || listed) return view || undefined;
  if (mark === 'nofollow') return NOFOLLOW;
  if (!signedIn) return undefined;
  if (holdsToken(url)) return SECRET;
  const command = commandIn(url);
  if (!command) return undefined;
  return { reason: 'action-link', evidence: `It does not look like a page (${command}), and would be requested in your name.` };
}
