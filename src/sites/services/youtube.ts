// YouTube answers 200 for removed videos and playlists. Its oEmbed endpoint answers 404 for those, 400 for a malformed id,
// 403 for a private video and 401 for one that only forbids embedding. The watch page holds the player's status, past 500 KB.
// Sources: github.com/TryGhost/Ghost/pull/16374 (401), github.com/ruby-oembed/ruby-oembed/pull/80 (403),
// yt-dlp's extractor/youtube/_video.py (the player's statuses), and lychee's quirks (the thumbnail).
import type { Cause } from '../../model/outcome.ts';
import { hostOf, pathOf, queryOf } from '../../util/url-parts.ts';
import { fieldsOf, type Inquiry, type Reply, removed, type Service, stillAnswers } from './service.ts';

const ID_LENGTH = 11;
/** The first video on YouTube. */
const CONTROL = 'jNQXAC9IVRw';
const NO_VIDEO = removed('YouTube says that this video was removed, or never existed.');
const PRIVATE_VIDEO = removed('YouTube says that this video is private.');
const NO_PLAYLIST = removed('YouTube says that this playlist does not exist, or is private.');

const watchUrl = (id: string): string => `https://www.youtube.com/watch?v=${id}`;
const oembedUrl = (url: string): string => `https://www.youtube.com/oembed?format=json&url=${encodeURIComponent(url)}`;
const describes = (reply: Reply | undefined): boolean => reply?.status === 200 && typeof fieldsOf(reply).title === 'string';
const parameter = (url: string, name: string): string | undefined =>
  /^[\w-]{1,64}/.exec(new URLSearchParams(queryOf(url)).get(name) ?? '')?.[0];

function videoIn(url: string): string | undefined {
  const [host, path] = [hostOf(url), pathOf(url)];
  if (host.endsWith('youtu.be')) return /^\/([\w-]{1,64})(?:$|[/&])/.exec(path)?.[1];
  // The nocookie host has only the player, and answers 404 for the rest.
  const forms = host.includes('nocookie') ? /^\/(?:embed|v)\/([\w-]{1,64})/ : /^\/(?:embed|v|shorts|live)\/([\w-]{1,64})/;
  const id = /^\/watch\/?$/.test(path) && !host.includes('nocookie') ? parameter(url, 'v') : forms.exec(path)?.[1];
  // Beside a list, a word may stand in place of the video, as in /embed/playlist.
  const isWord = id === 'videoseries' || id === 'live_stream' || (id?.length !== ID_LENGTH && /[?&](?:play)?list=/.test(url));
  return isWord && !path.startsWith('/watch') ? undefined : id;
}

/** Undefined when the player says nothing of the video, as when it asks a robot to sign in. */
function playerSays(source: string): Cause | 'works' | undefined {
  const [, status, rest = ''] = /"playabilityStatus":\s*\{\s*"status":\s*"(\w+)"(.{0,600})/s.exec(source) ?? [];
  if (status === 'OK' || status === 'LIVE_STREAM_OFFLINE') return 'works';
  if (/try again later/i.test(rest)) return undefined;
  if (status === 'LOGIN_REQUIRED') return /private video|video is private/i.test(rest) ? PRIVATE_VIDEO : undefined;
  return status === 'ERROR' ? NO_VIDEO : undefined;
}

const lacksPlaylist = (source: string): boolean => /"type":"ERROR".{0,40}"The playlist does not exist/.test(source);

function* askAboutVideo(id: string): Inquiry {
  const oembed = yield { url: oembedUrl(watchUrl(id)), expects: 'json' };
  if (describes(oembed)) return 'works';
  const said = playerSays((yield { url: watchUrl(id), expects: 'page' })?.text ?? '');
  if (said) return said;
  const status = oembed?.status;
  if (status === 401) return 'works';
  // The watch page may cut a longer id to size, and play that video.
  if (status !== 403 && status !== 404 && (status !== 400 || id.length > ID_LENGTH)) return 'unknown';
  const thumbnail = yield { url: `https://i.ytimg.com/vi/${id}/default.jpg`, expects: 'status' };
  if (status === 403) return thumbnail?.status === 404 ? PRIVATE_VIDEO : 'unknown';
  const exists = (reply: Reply | undefined): boolean => describes(reply) || reply?.status === 401;
  return thumbnail?.status === 404 || (yield* stillAnswers(oembedUrl(watchUrl(CONTROL)), exists)) ? NO_VIDEO : 'unknown';
}

function* askAboutPlaylist(id: string): Inquiry {
  const url = `https://www.youtube.com/playlist?list=${id}`;
  const oembed = yield { url: oembedUrl(url), expects: 'json' };
  if (describes(oembed) || oembed?.status === 401) return 'works';
  // oEmbed may also fail for an empty playlist, so only the page can condemn one.
  return lacksPlaylist((yield { url, expects: 'page' })?.text ?? '') ? NO_PLAYLIST : 'unknown';
}

export const YOUTUBE: Service = {
  hosts: ['youtube.com', 'm.youtube.com', 'music.youtube.com', 'youtu.be', 'youtube-nocookie.com'],
  inquire(url) {
    const video = videoIn(url);
    if (video) return askAboutVideo(video);
    const list = /^\/(?:playlist|embed(?:\/|\/videoseries|\/playlist)?)$/.test(pathOf(url)) ? parameter(url, 'list') : undefined;
    // Other prefixes name a viewer's own lists and mixes.
    return list?.startsWith('PL') ? askAboutPlaylist(list) : undefined;
  },
  readPage(url, { decodedSource: source }) {
    if (pathOf(url) === '/playlist' && url.includes('list=PL')) return lacksPlaylist(source) ? NO_PLAYLIST : undefined;
    // The embedded player also gives an error when it is opened outside a frame.
    const said = pathOf(url) === '/watch' ? playerSays(source) : undefined;
    return said === 'works' ? undefined : said;
  },
};
