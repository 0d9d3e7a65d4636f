import { SUGGESTION_LABELS } from '../model/labels.ts';
import type { Place } from '../model/report.ts';
import { pageCountOf } from '../model/summary.ts';
import { counted, grouped, shortened } from '../util/plain-text.ts';
import type { Finding } from './findings.ts';
import { escaped } from './markup.ts';
import { historyOf, isWebUrl } from './wording.ts';

const MOST_PLACES = 100;

/** Only a web address becomes a link. */
export const address = (url: string): string =>
  isWebUrl(url) ? `<a href="${escaped(url)}">${escaped(shortened(url, 400))}</a>` : escaped(shortened(url, 400));

function placeHtml({ page, line, column, kind, text }: Place): string {
  const facts = [line > 0 && `line ${line}, column ${column}`, kind !== 'link' && kind, text && `“${shortened(text, 120)}”`];
  return `${address(page)} <span class="soft">${escaped(facts.filter(Boolean).join(' · '))}</span>`;
}

function placesHtml([first, ...others]: readonly Place[]): string {
  if (!first) return '';
  const items = others.slice(0, MOST_PLACES).map((place) => `<li>${placeHtml(place)}</li>`);
  if (others.length > MOST_PLACES)
    items.push(`<li>and ${grouped(others.length - MOST_PLACES)} more, which the CSV and JSON reports list</li>`);
  const rest = items.length
    ? `<details><summary>${counted(others.length, 'more place')}</summary><ul>${items.join('')}</ul></details>`
    : '';
  return `<p class="place"><span class="soft">on</span> ${placeHtml(first)}</p>${rest}`;
}

function hopsHtml({ link: { redirects } }: Finding): string {
  const items = redirects.map(({ status, to }) => `<li>${status} to ${escaped(shortened(to, 400))}</li>`);
  return items.length
    ? `<details><summary>${counted(items.length, 'redirect')}</summary><ul>${items.join('')}</ul></details>`
    : '';
}

export function rowHtml(finding: Finding): string {
  const { topic, reason, url, link, evidence, places, suggestions, change } = finding;
  const label =
    topic === link.verdict ? `<b>${topic}</b> <span class="soft">${reason}</span>` : `<b>${topic.replaceAll('-', ' ')}</b>`;
  // A skipped link is not clickable, since it may log out or delete something.
  const target = link.verdict === 'skipped' ? escaped(shortened(url, 400)) : address(url);
  const advice = suggestions
    .map((one) => `<p class="advice">${SUGGESTION_LABELS[one.kind].label}: ${address(one.url)}</p>`)
    .join('');
  const details = `<p>${escaped(`${evidence} ${historyOf(finding)}`.trim())}</p>${advice}${placesHtml(places)}${hopsHtml(finding)}`;
  return `<tr data-topic="${topic}" data-reason="${reason}" data-scope="${link.internal ? 'internal' : 'external'}">
<td>${label}${change === 'new' ? ' <mark>new</mark>' : ''}</td> <td><p class="target">${target}</p> ${details}</td> <td>${link.status ?? ''}</td> <td>${pageCountOf(places)}</td></tr>\n`;
}
