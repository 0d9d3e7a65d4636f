// The common web applications, and the views that each makes by itself: admin, edit, history, diff and export. Such views
// multiply without end, hold links that nobody can mend, and some change the site when they are requested.
import { unescape as percentDecode } from 'node:querystring';
import { targetOf } from '../util/url-parts.ts';

/** The patterns for URLs are matched against the decoded path and query. */
export interface Application {
  name: string;
  /** Recognises its pages, by a line of `Page.signs`. */
  sign?: RegExp;
  /** Recognises its URLs, on whichever page they stand. */
  address?: RegExp;
  views: RegExp;
  /** Views that change something for any visitor, and so are left alone on other sites too. */
  acts?: RegExp;
  /** Its pages embed these as images, to run background jobs. */
  jobs?: RegExp;
  /** The view that lists all pages. It is the same from every page, and the only way to those that nothing links to. */
  index?: RegExp;
  /** Recognises a page that nobody has written yet, by `Page.signs`. */
  unwritten?: RegExp;
}

/** Any of these patterns, in any letter case. */
const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

// WordPress and WooCommerce need no sign, since their views' addresses are theirs alone.
const WORDPRESS_VIEWS = anyOf(
  /(?<!\/(?:tag|category))\/wp-admin(?:[/?]|$)/,
  /\/(?:wp-(?:login|signup|activate|cron|comments-post|trackback)|xmlrpc)\.php/,
  /[?&](?:replytocom|customize_changeset_uuid|elementor-preview|fl_builder|et_fb)(?:[=&]|$)/,
);
const WOOCOMMERCE_VIEWS = anyOf(
  /[?&](?:add-to-cart|remove_item|undo_item|remove_coupon|order_again|cancel_order|download_file|wc-ajax|wc-api)=/,
  /\/(?:order-pay|customer-logout|(?:add|delete|set-default)-payment-method)(?:[/?]|$)/,
);

export const MEDIAWIKI: Application = {
  name: 'MediaWiki',
  sign: /^generator=MediaWiki/m,
  address: /[/=]Special:|\/index\.php\?title=|[?&]redlink=1/,
  views: anyOf(
    /[?&]action=(?!view(?:&|$))/,
    /[?&](?:oldid|diff|veaction|printable|useskin|uselang|mobileaction|redirect|filetimestamp)=/,
    /[/=]Special:(?!MyLanguage\/|FilePath\/|Redirect\/file\/)/,
    /\/api\.php/,
  ),
};

export const DOKUWIKI: Application = {
  name: 'DokuWiki',
  sign: /^generator=DokuWiki/m,
  address: /\/doku\.php|\/lib\/exe\/\w+\.php/,
  views: anyOf(/[?&]do(?:\[|=(?!show(?:&|$)))/, /[?&]rev=\d/, /\/lib\/exe\/(?:detail|mediamanager)\.php|\/_(?:detail|export)\//),
  // Opening the editor locks the page for 15 minutes.
  acts: /[?&]do=(?:edit|draft|draftdel|recover|revert)(?:&|$)/,
  jobs: /\/lib\/exe\/(?:taskrunner|indexer)\.php/,
  index: /[?&]do=index(?:&|$)/,
  // tpl_metaheaders() gives this value to missing pages alone, whatever the template.
  unwritten: /^robots=noindex,follow$/m,
};

export const CONFLUENCE: Application = {
  // On a server of one's own, every view is a Struts action, and only two of them show content.
  name: 'Confluence',
  sign: /^confluence-[\w-]+=|^body=com-atlassian-confluence$/m,
  address: /\/(?:pages|spaces)\/\w+\.action/,
  views: anyOf(
    /(?<!\/(?:viewpage|viewspace|dashboard|index))\.action(?:[;?]|$)/,
    // A space's key may be ADMIN.
    /(?<!\/(?:display|spaces))\/admin\/|\/exportword|\/plugins\/servlet\//,
    /\/pages\/(?:edit(?:-v2)?|create)(?:[/?]|$)|\/history\/\d+/,
    /[?&](?:pageVersion|navigatingVersions|showComments|replyToComment|editComment)=/,
  ),
  // Opening the editor of a new page makes a draft.
  acts: /\/pages\/createpage\.action\?/,
};

export const APPLICATIONS: readonly Application[] = [
  { name: 'WordPress', address: WORDPRESS_VIEWS, views: WORDPRESS_VIEWS },
  { name: 'WooCommerce', address: WOOCOMMERCE_VIEWS, views: WOOCOMMERCE_VIEWS },
  MEDIAWIKI,
  DOKUWIKI,
  {
    // Its robots.txt and the routes of its core modules.
    name: 'Drupal',
    sign: /^generator=Drupal|^script=drupal-settings-json/m,
    address: /[/=]node\/(?:add|\d+\/(?:edit|delete|revisions))/,
    views: anyOf(
      /(?:^(?:\/index\.php)?(?:\/[a-z]{2}(?:-[a-z]{2,4})?)?\/|[?&]q=)(?:admin|batch|devel|contextual|quickedit|cron\/.+)(?:[/?&]|$)/,
      // A site in a folder has these at any depth.
      /\/admin\/(?:content|structure|appearance|modules|config|people|reports|help)\b|\/update\.php|\/core\/\w+\.php/,
      /[/=](?:flag\/(?:un)?flag\/|filter\/tips)/,
      /[/=](?:node|media)\/add(?:[/?&]|$)|[/=]comment\/reply\/|[/=]user\/(?:login|logout|register|password|reset)/,
      /[/=](?:node|media|user|comment|block|term)\/\d+\/(?:edit|delete|revisions|translations|layout|latest|outline|approve|cancel|shortcuts|track)/,
      /[?&](?:destination=[^&/?]*\/|_format=|_wrapper_format=)/,
    ),
  },
  {
    // A task is a controller's method. Opening an article's editor checks the article out, and a banner counts each click.
    name: 'Joomla',
    sign: /^generator=Joomla|^script=joomla-script-options/m,
    address: /[?&]option=com_/,
    views: anyOf(
      /\/administrator(?:[/?]|$)/,
      /[?&](?:task=(?!view(?:&|$))|layout=(?:edit|modal)|tmpl=component|print=1|format=(?:pdf|raw|json)|return=)/,
      /(?:option=com_|\/component\/)(?:users|mailto|config|media|contenthistory|ajax|banners)\b/,
    ),
  },
  {
    // Its default robots.txt. A link under /cart/ fills the cart, and one under /discount/ applies a code.
    name: 'Shopify',
    sign: /^shopify-[\w-]+=|^script=shopify-features/m,
    views: anyOf(
      /^(?:\/[a-z]{2}(?:-[a-z]{2})?|\/\d+)?\/(?:admin|cart\/.+|carts|checkouts?|orders|account|customer_authentication|discount)(?:[/?]|$)/,
      /^(?:\/[a-z]{2}(?:-[a-z]{2})?)?\/(?:collections|blogs)\/[^?]*\+/,
      /[?&](?:preview_theme_id|oseid)=/,
    ),
  },
  {
    // Its robots_txt_controller.rb and routes.rb.
    name: 'Discourse',
    sign: /^generator=Discourse/m,
    views: anyOf(
      /^(?:\/(?![tcu]\/|tags?\/)[\w-]+)?\/(?:admin|auth|email|session|user-api-key|my|review|new-topic|new-message|raw|search)(?:[/?]|$)/,
      /\/u\/[^/]+\/(?:preferences|messages|notifications|activity|invited)/,
      /\/posts\/\d+\/(?:revisions|raw)|\/t\/[^/]+\/\d+\/print/,
    ),
  },
  {
    name: 'phpBB',
    sign: /^body=phpbb$/m,
    address: /\/(?:viewtopic|viewforum|ucp|mcp)\.php/,
    views: anyOf(
      /\/(?:posting|ucp|mcp|report|search|memberlist|viewonline)\.php|\/adm\//,
      /\/(?:post|pm)\/\d+\/report|\/mark-read\/|\/user\/(?:delete_cookies|forgot_password)/,
      /[?&](?:mark|watch|unwatch|bookmark|hash|hilit)=|[?&]view=(?:print|next|previous|unread|viewpoll|show)/,
    ),
    jobs: /\/cron\.php|\/cron\/cron\.task/,
  },
  CONFLUENCE,
  {
    // The Git front ends keep their summary, their README and the current tree.
    name: 'cgit',
    sign: /^generator=cgit/m,
    views: /[^/]\/(?:log|commit|diff|rawdiff|patch|refs|tag|snapshot|plain|blob|blame|stats|atom)(?:[/?]|$)|[?&](?:id2?|h|s|q)=/,
  },
  {
    name: 'gitweb',
    sign: /^generator=gitweb/m,
    views:
      /[?;&]a=(?!(?:summary|project_list)(?:[;&]|$))|[?;&]o=|[^/]\/(?:(?:short)?log|commit(?:diff)?|tree|blob|snapshot)(?:[/?]|$)/,
  },
  {
    // Its routers/web/web.go. The default keywords of a page name it, and it may be served from one folder.
    name: 'Gitea and Forgejo',
    sign: /^keywords=.*(?:self-hosted, ?(?:gitea|gogs)|git,forge,forgejo)/m,
    views: anyOf(
      /^(?:\/[^/?]+){2,3}\/(?:commits?|compare|blame|cherry-pick|media|archive|raw|graph|activity|find|search|fork|settings|actions?|src\/(?:commit|tag))(?:[/?]|$)/,
      /\/_(?:new|edit|delete|upload|diffpatch|cherrypick)(?:[/?]|$)|\/(?:issues|releases|milestones)\/(?:new|edit)/,
      /\/pulls\/\d+(?:\/files|\/commits|\.diff|\.patch)/,
      /^(?:\/[^/?]+)?\/(?:user\/|-\/admin|repo\/(?:create|migrate|fork)|org\/)|^\/admin\//,
      /[?&](?:action|labels|milestone|assignee|poster|sort|display|lang)=/,
    ),
  },
  {
    // Its robots.txt.
    name: 'GitLab',
    sign: /^og:site_name=GitLab$/m,
    address: /\/-\/(?:commits?|blame|compare|merge_requests|tree|blob)\//,
    views: anyOf(
      /\/-\/(?:commits?|compare|blame|raw|archive|network|graphs|find_file|refs|edit|new|ide|forks|settings|user_settings|profile|pipelines|jobs)(?:[/?]|$)/,
      /\/-\/(?:tree|blob)\/[\da-f]{40}|^(?:(?!\/-\/).)*\/-\/.*\/(?:new|edit|diffs?|history)(?:\?|$)/,
      /\.(?:patch|diff)$|[?&]version_id=/,
      /^\/(?:admin|dashboard|search|users|api)(?:[/?]|$)/,
    ),
  },
];

const SIGNED = APPLICATIONS.filter(({ sign }) => sign);
/** Most URLs belong to none, and one test tells so. */
const ANY_ADDRESS = anyOf(...APPLICATIONS.flatMap(({ address }) => address ?? []));

function decodedTarget(url: string): string {
  const target = targetOf(url);
  return target.includes('%') ? percentDecode(target) : target;
}

export const applicationOf = (signs: string): Application | undefined => SIGNED.find(({ sign }) => sign?.test(signs));

/** The application in whose `part` this URL lies. `madeBy` names the one that made the page with the link. */
export function ownerOf(url: string, part: 'views' | 'jobs' | 'index', madeBy?: string): Application | undefined {
  const linkedFrom = madeBy === undefined ? undefined : APPLICATIONS.find(({ name }) => name === madeBy);
  const target = decodedTarget(url);
  if (linkedFrom?.[part]?.test(target)) return linkedFrom;
  if (!ANY_ADDRESS.test(target)) return undefined;
  return APPLICATIONS.find((application) => application.address?.test(target) && application[part]?.test(target));
}

/** The application that a request for this URL would change, on any site and for any visitor. */
export const changedBy = (url: string): Application | undefined =>
  url.includes('?') ? APPLICATIONS.find(({ acts }) => acts?.test(url)) : undefined;

/** A wiki's link to a page that nobody has written, which opens its editor. */
export const isRedLink = (url: string): boolean =>
  /[?&]redlink=1(?:&|$)/.test(url) || (url.includes('/pages/createpage.action?') && url.includes('linkCreation=true'));
