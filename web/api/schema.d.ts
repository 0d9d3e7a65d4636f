// Made from the server's OpenAPI document by test/web/api-types.test.ts. Do not edit.
// biome-ignore-all format: generated
// biome-ignore-all lint: generated

export type Kind = 'link' | 'image' | 'script' | 'style' | 'media' | 'frame' | 'font' | 'meta';
export type Reason =
  | 'ok'
  | 'moved'
  | 'redirected'
  | 'not-found'
  | 'client-error'
  | 'server-error'
  | 'no-such-host'
  | 'refused'
  | 'bad-certificate'
  | 'redirect-loop'
  | 'too-many-redirects'
  | 'invalid-url'
  | 'local-address'
  | 'expired'
  | 'soft-404'
  | 'parked'
  | 'removed'
  | 'no-site'
  | 'missing-object'
  | 'sign-in-prompt'
  | 'wrong-type'
  | 'unwritten-page'
  | 'forbidden'
  | 'challenge'
  | 'rate-limited'
  | 'known-blocker'
  | 'sign-in-page'
  | 'consent-page'
  | 'redirect-unanswered'
  | 'timeout'
  | 'connection-lost'
  | 'dns-failure'
  | 'cdn-error'
  | 'protocol-error'
  | 'local-failure'
  | 'needs-browser'
  | 'awaiting-confirmation'
  | 'ignored'
  | 'action-link'
  | 'carries-token'
  | 'application-view'
  | 'example-domain'
  | 'private-address'
  | 'unsafe-port'
  | 'robots'
  | 'external-off'
  | 'internal-off'
  | 'over-limit'
  | 'out-of-time'
  | 'request-budget'
  | 'out-of-credits'
  | 'interrupted'
  | 'site-down'
  | 'trap'
  | 'app-route'
  | 'needs-build'
  | 'outside-root';
export type Verdict = 'broken' | 'blocked' | 'unverified' | 'redirect' | 'skipped' | 'ok';
export type Group = 'broken' | 'awaiting' | 'blocked' | 'unverified' | 'noted';

export interface Routes {
  'GET /openapi.json': {answer: unknown};
  'GET /status': {
    answer: {
      diskFull: boolean;
      failingJobs: {
        id: string;
        kind: string;
        label: string;
        monitor: {id: string; name: string} | null;
        error: string;
        attempts: number;
        gaveUp: boolean;
        since: string;
        retryAt: string;
      }[];
      failingJobCount: number;
    };
  };
  'POST /jobs/retry': {answer: null};
  'GET /instance': {answer: {needsSetup: boolean; anonymousScans: boolean; email: boolean}};
  'POST /setup': {body: {token: string; email: string; name?: string; password: string}; answer: Session};
  'POST /session': {body: {email: string; password: string}; answer: Session};
  'GET /session': {answer: Session};
  'DELETE /session': {answer: null};
  'PUT /password': {body: {current: string; password: string}; answer: null};
  'POST /password-resets': {body: {email: string}; answer: {link: string; expiresAt: string}};
  'POST /password-resets/accept': {body: {token: string; password: string}; answer: Session};
  'POST /invitations/preview': {
    body: {token: string};
    answer: {email: string; workspace: string; role: 'viewer' | 'editor' | 'owner'; hasAccount: boolean};
  };
  'POST /invitations/accept': {body: {token: string; name?: string; password: string}; answer: Session};
  'GET /workspaces': {answer: {items: {id: string; name: string; role: 'viewer' | 'editor' | 'owner'}[]; next: string | null}};
  'POST /workspaces': {body: {name: string}; answer: {id: string; name: string; defaults: Defaults; createdAt: string}};
  'GET /workspace': {answer: {id: string; name: string; defaults: Defaults; createdAt: string}};
  'PATCH /workspace': {
    body: {name?: string; defaults?: Defaults};
    answer: {id: string; name: string; defaults: Defaults; createdAt: string};
  };
  'DELETE /workspace': {answer: null};
  'GET /members': {
    query: {limit?: number; cursor?: string};
    answer: {
      items: {id: string; userId: string; email: string; name: string; role: 'viewer' | 'editor' | 'owner'; admin: boolean}[];
      next: string | null;
    };
  };
  'PATCH /members/{id}': {
    path: {id: string};
    body: {role: 'viewer' | 'editor' | 'owner'};
    answer: {id: string; userId: string; email: string; name: string; role: 'viewer' | 'editor' | 'owner'; admin: boolean};
  };
  'DELETE /members/{id}': {path: {id: string}; answer: null};
  'GET /invitations': {
    query: {limit?: number; cursor?: string};
    answer: {items: {id: string; email: string; role: 'viewer' | 'editor' | 'owner'; expiresAt: string}[]; next: string | null};
  };
  'POST /invitations': {
    body: {email: string; role: 'viewer' | 'editor' | 'owner'};
    answer: {id: string; email: string; role: 'viewer' | 'editor' | 'owner'; expiresAt: string; link: string};
  };
  'DELETE /invitations/{id}': {path: {id: string}; answer: null};
  'GET /administrators': {
    query: {limit?: number; cursor?: string};
    answer: {items: {id: string; email: string; name: string}[]; next: string | null};
  };
  'POST /administrators': {body: {email: string}; answer: {id: string; email: string; name: string}};
  'DELETE /administrators/{id}': {path: {id: string}; answer: null};
  'GET /tokens': {
    query: {limit?: number; cursor?: string};
    answer: {
      items: {
        id: string;
        name: string;
        role: 'viewer' | 'editor' | 'owner';
        admin: boolean;
        createdAt: string;
        lastUsedAt: string | null;
      }[];
      next: string | null;
    };
  };
  'POST /tokens': {
    body: {name: string; role?: 'viewer' | 'editor' | 'owner'};
    answer: {
      id: string;
      name: string;
      role: 'viewer' | 'editor' | 'owner';
      admin: boolean;
      createdAt: string;
      lastUsedAt: string | null;
      token: string;
    };
  };
  'DELETE /tokens/{id}': {path: {id: string}; answer: null};
  'GET /overview': {
    answer: {
      monitors: number;
      paused: number;
      statuses: {'cannot-check': number; broken: number; 'likely-broken': number; new: number; 'first-round': number; ok: number};
      down: number;
      findings: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
      faults: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
      incidents: number;
    };
  };
  'GET /monitors': {
    query: {
      limit?: number;
      cursor?: string;
      search?: string;
      status?: ('cannot-check' | 'broken' | 'likely-broken' | 'new' | 'first-round' | 'ok')[];
    };
    answer: {items: Monitor[]; next: string | null};
  };
  'POST /monitors': {
    body: {
      every?: string;
      cron?: string;
      timezone?: string;
      confirmAfter?: string;
      channels?: string[];
      escalation?: string | null;
      regions?: string[];
      settings?: Settings;
      url: string;
      name?: string;
      paused?: boolean;
    };
    answer: Monitor;
  };
  'POST /monitors/import': {
    body: {
      every?: string;
      cron?: string;
      timezone?: string;
      confirmAfter?: string;
      channels?: string[];
      escalation?: string | null;
      regions?: string[];
      settings?: OpenSettings;
      urls: string[] | string;
      paused?: boolean;
    };
    answer: {items: {id: string; url: string}[]; skipped: string[]};
  };
  'GET /monitors/{id}': {path: {id: string}; answer: Monitor};
  'PATCH /monitors/{id}': {
    path: {id: string};
    body: {
      every?: string;
      cron?: string;
      timezone?: string;
      confirmAfter?: string;
      channels?: string[];
      escalation?: string | null;
      regions?: string[];
      settings?: Settings;
      url?: string;
      name?: string;
      paused?: boolean;
      forget?: ('header' | 'basicAuth')[];
      forgetHeaders?: string[];
      keepSecrets?: boolean;
    };
    answer: Monitor;
  };
  'DELETE /monitors/{id}': {path: {id: string}; answer: null};
  'POST /monitors/{id}/accept': {path: {id: string}; answer: Monitor};
  'POST /monitors/same-site': {
    body: {url: string};
    answer: {items: {id: string; name: string; url: string}[]; next: string | null};
  };
  'POST /monitors/{id}/runs': {path: {id: string}; answer: Run};
  'GET /monitors/{id}/runs': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {items: RunBrief[]; next: string | null};
  };
  'GET /runs/{id}': {path: {id: string}; answer: Run};
  'POST /runs/{id}/cancel': {path: {id: string}; answer: Run};
  'GET /runs/{id}/events': {path: {id: string}; answer: null};
  'GET /monitors/{id}/pages': {
    path: {id: string};
    query: {limit?: number; cursor?: string; search?: string};
    answer: {items: {id: string; url: string; lastRead: string; broken: number}[]; next: string | null};
  };
  'GET /regions': {
    answer: {
      items: {name: string; workers: number; capacity: number; lastSeen: string | null; monitors: number}[];
      next: string | null;
    };
  };
  'GET /monitors/{id}/findings': {
    path: {id: string};
    query: {
      state?: ('open' | 'snoozed' | 'ignored' | 'closed')[];
      group?: Group[];
      kind?: 'links' | 'media';
      search?: string;
      page?: string;
      run?: string;
      change?: 'added' | 'fixed' | 'leftOut';
      limit?: number;
      cursor?: string;
      sort?: 'newest' | 'widespread' | 'url';
    };
    answer: {items: Finding[]; next: string | null};
  };
  'GET /monitors/{id}/findings/pages': {
    path: {id: string};
    query: {
      state?: ('open' | 'snoozed' | 'ignored' | 'closed')[];
      group?: Group[];
      kind?: 'links' | 'media';
      search?: string;
      page?: string;
      run?: string;
      change?: 'added' | 'fixed' | 'leftOut';
      limit?: number;
      cursor?: string;
    };
    answer: {items: {pageId: string; page: string; findings: number}[]; next: string | null};
  };
  'GET /monitors/{id}/findings/counts': {
    path: {id: string};
    answer: {
      states: {open: number; snoozed: number; ignored: number; closed: number};
      open: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
      links: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
      media: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
      faults: {
        states: {open: number; snoozed: number; ignored: number; closed: number};
        open: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
        links: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
        media: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
      };
      setAside: number;
    };
  };
  'GET /monitors/{id}/findings/matches': {
    path: {id: string};
    query: {
      state?: ('open' | 'snoozed' | 'ignored' | 'closed')[];
      group?: Group[];
      kind?: 'links' | 'media';
      search?: string;
      page?: string;
      run?: string;
      change?: 'added' | 'fixed' | 'leftOut';
    };
    answer: {all: number; links: number; media: number; closed: number};
  };
  'GET /monitors/{id}/findings.csv': {
    path: {id: string};
    query: {
      state?: ('open' | 'snoozed' | 'ignored' | 'closed')[];
      group?: Group[];
      kind?: 'links' | 'media';
      search?: string;
      page?: string;
      run?: string;
      change?: 'added' | 'fixed' | 'leftOut';
      sort?: 'newest' | 'widespread' | 'url';
    };
    answer: null;
  };
  'GET /findings/{id}': {path: {id: string}; answer: Finding};
  'GET /findings/{id}/pages': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {
      items: {
        pageId: string;
        page: string;
        count: number;
        places: {
          line: number;
          column: number;
          kind: Kind;
          text: string;
          href?: string;
          region?: 'content' | 'menu' | 'header' | 'footer' | 'sidebar' | 'comment';
          edit?: string;
          textBefore?: string;
          image?: string;
          missingFragment?: string;
        }[];
        firstSeen: string;
        lastChecked: string;
        lastWorked: string | null;
        closedAt: string | null;
      }[];
      next: string | null;
    };
  };
  'POST /findings/{id}/recheck': {path: {id: string}; answer: Finding};
  'POST /findings/{id}/snooze': {path: {id: string}; body: {for: string}; answer: Finding};
  'POST /findings/{id}/ignore': {path: {id: string}; body: {reason: string}; answer: Finding};
  'POST /findings/{id}/reopen': {path: {id: string}; answer: Finding};
  'POST /findings/{id}/accept': {path: {id: string}; answer: Finding};
  'POST /monitors/{id}/findings/bulk': {
    path: {id: string};
    body:
      | {action: 'recheck' | 'reopen' | 'accept'; ids: string[]; states?: ('open' | 'snoozed' | 'ignored' | 'closed')[]}
      | {for: string; action: 'snooze'; ids: string[]; states?: ('open' | 'snoozed' | 'ignored' | 'closed')[]}
      | {reason: string; action: 'ignore'; ids: string[]; states?: ('open' | 'snoozed' | 'ignored' | 'closed')[]};
    answer: {count: number};
  };
  'POST /patterns/test': {
    body: {patterns: string[]; urls?: string[]; monitor?: string};
    answer: {urls: {url: string; pattern: string | null}[]; known: {tried: number; matched: number; examples: string[]}};
  };
  'GET /monitors/{id}/connection': {path: {id: string}; answer: Connection};
  'PUT /monitors/{id}/connection': {
    path: {id: string};
    body: {type: 'wordpress'; user: string; password: string};
    answer: Connection;
  };
  'DELETE /monitors/{id}/connection': {path: {id: string}; answer: null};
  'POST /monitors/{id}/connection/authorization': {path: {id: string}; answer: {url: string}};
  'POST /monitors/{id}/previews': {
    path: {id: string};
    body:
      | {ids: string[]; action: 'replace'; url: string; force?: boolean}
      | {ids: string[]; action: 'unlink' | 'suggestion' | 'archive'};
    answer: {
      id: string;
      state: 'pending' | 'done' | 'failed';
      message: string | null;
      fixes: {
        findingId: string;
        url: string;
        action: 'replace' | 'unlink' | 'suggestion' | 'archive';
        changes: {fragment?: string; to: string | null}[];
        items: FixItem[];
        message: string;
      }[];
      skipped: {findingId: string; reason: string}[];
      replacement: {state: 'works' | 'dead' | 'unknown'; message: string} | null;
    };
  };
  'GET /previews/{id}': {
    path: {id: string};
    answer: {
      id: string;
      state: 'pending' | 'done' | 'failed';
      message: string | null;
      fixes: {
        findingId: string;
        url: string;
        action: 'replace' | 'unlink' | 'suggestion' | 'archive';
        changes: {fragment?: string; to: string | null}[];
        items: FixItem[];
        message: string;
      }[];
    };
  };
  'POST /findings/{id}/fixes': {
    path: {id: string};
    body: {action: 'replace'; url: string; force?: boolean} | {action: 'unlink' | 'suggestion' | 'archive'};
    answer: Fix;
  };
  'POST /monitors/{id}/fixes': {
    path: {id: string};
    body:
      | {ids: string[]; action: 'replace'; url: string; force?: boolean}
      | {ids: string[]; action: 'unlink' | 'suggestion' | 'archive'};
    answer: {items: Fix[]; skipped: {findingId: string; reason: string}[]};
  };
  'GET /monitors/{id}/fixes': {
    path: {id: string};
    query: {
      limit?: number;
      cursor?: string;
      finding?: string;
      state?: ('pending' | 'applied' | 'failed' | 'undone')[];
      createdAt?: string;
    };
    answer: {items: Fix[]; next: string | null};
  };
  'GET /fixes/{id}': {path: {id: string}; answer: Fix};
  'GET /fixes/{id}/originals': {
    path: {id: string};
    answer: {items: {type: string; title: string; edit: string; fields: {[k: string]: string}}[]};
  };
  'POST /fixes/{id}/undo': {path: {id: string}; answer: Fix};
  'POST /monitors/{id}/fixes/undo': {path: {id: string}; body: {ids: string[]}; answer: {count: number}};
  'GET /monitors/{id}/drafts': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {
      items: {
        title: string;
        status: 'future' | 'pending' | 'draft' | 'private' | 'protected';
        date: string | null;
        edit: string;
        id: string;
        type: string;
        links: {
          url: string;
          internal: boolean;
          verdict: Verdict;
          reason: Reason;
          status: number | null;
          evidence?: string;
          method: ('GET' | 'HEAD') | null;
          redirects: {url: string; status: number; to: string}[];
          finalUrl: string;
          notes: (
            'missing-fragment' | 'redirected-to-home' | 'mixed-content' | 'incomplete-chain' | 'partly-read' | 'content-changed'
          )[];
          count: number;
          pageCount: number;
          kind: Kind;
          text: string;
        }[];
        waiting: {
          url: string;
          text: string;
          target: {
            title: string;
            status: 'future' | 'pending' | 'draft' | 'private' | 'protected';
            date: string | null;
            edit: string;
          };
        }[];
        problem: string | null;
      }[];
      next: string | null;
    };
  };
  'GET /monitors/{id}/drafts/check': {
    path: {id: string};
    answer: {
      connected: boolean;
      checking: boolean;
      problem: string | null;
      last: {
        at: string;
        posts: number;
        checked: number;
        broken: number;
        skipped: {reason: Reason; count: number}[];
        gaps: string[];
      } | null;
    };
  };
  'POST /monitors/{id}/drafts/check': {
    path: {id: string};
    answer: {
      connected: boolean;
      checking: boolean;
      problem: string | null;
      last: {
        at: string;
        posts: number;
        checked: number;
        broken: number;
        skipped: {reason: Reason; count: number}[];
        gaps: string[];
      } | null;
    };
  };
  'GET /monitors/{id}/dead-addresses': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {
      items: {id: string; url: string; pageCount: number; suggestion: {kind: string; url: string} | null}[];
      next: string | null;
    };
  };
  'GET /monitors/{id}/redirects': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {
      items: {id: string; url: string; target: string; acceptedAt: string; finalTarget: string | null; problem: string | null}[];
      next: string | null;
    };
  };
  'PUT /monitors/{id}/redirects': {
    path: {id: string};
    body: {url: string; target: string};
    answer: {id: string; url: string; target: string; acceptedAt: string; finalTarget: string | null; problem: string | null};
  };
  'POST /monitors/{id}/redirects/bulk': {
    path: {id: string};
    body: {action: 'accept' | 'withdraw'; ids: string[]};
    answer: {count: number; refused: {url: string; target: string; reason: string}[]};
  };
  'GET /monitors/{id}/redirects/preview': {
    path: {id: string};
    query: {format?: 'nginx' | 'apache' | 'netlify' | 'redirection'};
    answer: {
      format: 'nginx' | 'apache' | 'netlify' | 'redirection';
      rules: number;
      leftOut: {url: string; target: string; reason: string}[];
    };
  };
  'GET /monitors/{id}/redirects/map': {
    path: {id: string};
    query: {format?: 'nginx' | 'apache' | 'netlify' | 'redirection'};
    answer: null;
  };
  'GET /incidents': {
    query: {limit?: number; cursor?: string; state?: ('open' | 'acknowledged' | 'resolved')[]; monitor?: string};
    answer: {items: Incident[]; next: string | null};
  };
  'GET /incidents/{id}': {path: {id: string}; answer: Incident};
  'GET /incidents/{id}/timeline': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {
      items: {
        id: string;
        event:
          | 'incident.opened'
          | 'incident.escalated'
          | 'incident.acknowledged'
          | 'incident.resolved'
          | 'link.broke'
          | 'link.recovered'
          | 'domain.gone'
          | 'content.changed'
          | 'monitor.trouble'
          | 'monitor.recovered'
          | 'monitor.summary'
          | 'test';
        text: string;
        at: string;
        broken: {url: string; evidence: string; pageCount: number; otherSizes?: number}[];
        faultCount: number;
        recovered: string[];
        recoveredCount: number;
        leftOut: string[];
        leftOutCount: number;
        told: {name: string; target: string; state: ('pending' | 'sent' | 'failed') | null}[] | null;
      }[];
      next: string | null;
    };
  };
  'POST /incidents/{id}/acknowledge': {path: {id: string}; answer: Incident};
  'GET /escalations': {query: {limit?: number; cursor?: string}; answer: {items: Escalation[]; next: string | null}};
  'POST /escalations': {body: {name: string; steps: {after: string; channels: string[]}[]}; answer: Escalation};
  'PUT /escalations/{id}': {
    path: {id: string};
    body: {name: string; steps: {after: string; channels: string[]}[]};
    answer: Escalation;
  };
  'DELETE /escalations/{id}': {path: {id: string}; answer: null};
  'GET /channels': {query: {limit?: number; cursor?: string}; answer: {items: Channel[]; next: string | null}};
  'POST /channels': {
    body:
      | {type: 'email'; to: string[]; name?: string}
      | {type: 'slack'; url: string; name?: string}
      | {type: 'discord'; url: string; name?: string}
      | {type: 'teams'; url: string; name?: string}
      | {type: 'pagerduty'; routingKey: string; url?: string; name?: string}
      | {type: 'webhook'; url: string; secret?: string; name?: string};
    answer: {
      id: string;
      type: 'email' | 'slack' | 'discord' | 'teams' | 'pagerduty' | 'webhook';
      name: string;
      target: string;
      failing: {error: string; since: string} | null;
      createdAt: string;
      secret?: string;
    };
  };
  'GET /channel-types': {answer: {items: ChannelType[]; next: string | null}};
  'GET /channels/{id}': {path: {id: string}; answer: Channel};
  'PATCH /channels/{id}': {path: {id: string}; body: {name: string}; answer: Channel};
  'PUT /channels/{id}': {
    path: {id: string};
    body:
      | {type: 'email'; to: string[]; name?: string}
      | {type: 'slack'; url: string; name?: string}
      | {type: 'discord'; url: string; name?: string}
      | {type: 'teams'; url: string; name?: string}
      | {type: 'pagerduty'; routingKey: string; url?: string; name?: string}
      | {type: 'webhook'; url: string; secret?: string; name?: string};
    answer: Channel;
  };
  'DELETE /channels/{id}': {path: {id: string}; answer: null};
  'POST /channels/{id}/test': {path: {id: string}; answer: Delivery};
  'GET /deliveries': {
    query: {
      limit?: number;
      cursor?: string;
      state?: ('pending' | 'sent' | 'failed')[];
      channel?: string;
      monitor?: string;
      incident?: string;
    };
    answer: {items: Delivery[]; next: string | null};
  };
  'POST /deliveries/{id}/retry': {path: {id: string}; answer: Delivery};
  'POST /verifications': {
    body: {
      urls: string[];
      kind?: 'link' | 'image' | 'script' | 'style' | 'media' | 'frame' | 'font' | 'meta';
      secondOpinion?: boolean;
      wait?: string;
    };
    answer: {
      items: {
        url: string;
        verdict: Verdict;
        reason: Reason;
        suspected?: Reason;
        status: number | null;
        evidence?: string;
        method: ('GET' | 'HEAD') | null;
        redirects: {url: string; status: number; to: string}[];
        finalUrl: string;
        notes: (
          'missing-fragment' | 'redirected-to-home' | 'mixed-content' | 'incomplete-chain' | 'partly-read' | 'content-changed'
        )[];
      }[];
    };
  };
  'GET /verifications/history': {
    query: {url?: string};
    answer: {
      items: {region: string; kind: Kind; checkedAt: string; history: {since: string; reason: Reason; status: number | null}[]}[];
    };
  };
  'POST /verifier/start': {body: {pageLimit: number}; answer: {reservation: {id: string; estimate: number} | null}};
  'POST /verifier/answers': {
    body: {reservation?: string; questions: {url: string; kind: Kind; hops: number; browser: boolean}[]};
    answer: {
      items: (
        | {
            state: 'ended' | 'goes-on';
            outcome: {
              reason: Reason;
              evidence?: string;
              status: number | null;
              method: ('GET' | 'HEAD') | null;
              redirects: {url: string; status: number; to: string}[];
              notes: (
                | 'missing-fragment'
                | 'redirected-to-home'
                | 'mixed-content'
                | 'incomplete-chain'
                | 'partly-read'
                | 'content-changed'
              )[];
              isPage?: boolean;
              asksPassword?: boolean;
              dropsFragment?: boolean;
              isReferral?: boolean;
              doubtful?: boolean;
              seenInBrowser?: boolean;
              fingerprint?: {title: string; language: string; words: string; site: string};
            };
          }
        | {state: 'late' | 'declined' | 'out-of-credits'}
      )[];
    };
  };
  'POST /verifier/end': {body: {reservation: string}; answer: {charged: number; balance: number | null}};
  'GET /monitors/{id}/watch': {path: {id: string}; answer: {every: string | null; links: number; nextAt: string | null}};
  'PUT /monitors/{id}/watch': {
    path: {id: string};
    body: {every: string | null};
    answer: {every: string | null; links: number; nextAt: string | null};
  };
  'GET /credits': {
    answer: {allowance: number | null; balance: number | null; charged: number; reserved: number; renewsAt: string};
  };
  'PUT /credits': {
    body: {allowance: number | null};
    answer: {allowance: number | null; balance: number | null; charged: number; reserved: number; renewsAt: string};
  };
  'GET /credits/ledger': {
    query: {limit?: number; cursor?: string};
    answer: {
      items: {
        id: string;
        at: string;
        month: string;
        kind: 'allowance' | 'reserve' | 'release' | 'charge';
        amount: number;
        subject: string;
        runId: string | null;
        monitorId: string | null;
      }[];
      next: string | null;
    };
  };
  'GET /monitors/{id}/credits': {
    path: {id: string};
    answer: {estimate: number | null; reserved: number | null; charged: number | null};
  };
  'GET /runs/{id}/credits': {
    path: {id: string};
    answer: {estimate: number | null; reserved: number | null; charged: number | null};
  };
  'POST /scans': {body: {url: string}; answer: Scan};
  'GET /scans': {
    query: {limit?: number; cursor?: string};
    answer: {
      items: {
        id: string;
        url: string;
        state: 'queued' | 'running' | 'done' | 'failed' | 'cancelled';
        summary: {
          pages: number;
          found: number;
          checked: number;
          ok: number;
          redirect: number;
          broken: number;
          blocked: number;
          unverified: number;
          skipped: number;
          health: number | null;
          complete: boolean;
          seconds: number;
          requests: number;
        } | null;
        faults: number;
        error: string | null;
        createdAt: string;
        finishedAt: string | null;
      }[];
      next: string | null;
    };
  };
  'GET /scans/{id}': {path: {id: string}; answer: Scan};
  'DELETE /scans/{id}': {path: {id: string}; answer: null};
  'GET /monitors/{id}/shares': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {items: {id: string; label: string | null; link: string; badge: string; createdAt: string}[]; next: string | null};
  };
  'POST /monitors/{id}/shares': {
    path: {id: string};
    body: {label?: string} | null;
    answer: {id: string; label: string | null; link: string; badge: string; createdAt: string};
  };
  'GET /scans/{id}/shares': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {items: {id: string; label: string | null; link: string; badge: string; createdAt: string}[]; next: string | null};
  };
  'POST /scans/{id}/shares': {
    path: {id: string};
    body: {label?: string} | null;
    answer: {id: string; label: string | null; link: string; badge: string; createdAt: string};
  };
  'DELETE /shares/{id}': {path: {id: string}; answer: null};
  'GET /reports/{token}': {path: {token: string}; answer: PublicReport};
  'GET /reports/{token}/links': {
    path: {token: string};
    query: {limit?: number; cursor?: string};
    answer: {items: PublicLink[]; next: string | null};
  };
  'GET /badges/{token}/health.svg': {path: {token: string}; answer: null};
  'GET /reports/{token}/badge.svg': {path: {token: string}; answer: null};
  'GET /monitors/{id}/client-report': {
    path: {id: string};
    query: {period?: 'last-week' | 'last-month' | 'this-week' | 'this-month'; from?: string; to?: string; timezone?: string};
    answer: ClientReport;
  };
  'GET /monitors/{id}/client-report/links': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {
      items: {
        id: string;
        link: string;
        period: {from: string; to: string; timezone: string};
        isMailed: boolean;
        createdAt: string;
      }[];
      next: string | null;
    };
  };
  'POST /monitors/{id}/client-report/links': {
    path: {id: string};
    body: {period?: 'last-week' | 'last-month' | 'this-week' | 'this-month'; from?: string; to?: string; timezone?: string};
    answer: {
      id: string;
      link: string;
      period: {from: string; to: string; timezone: string};
      isMailed: boolean;
      createdAt: string;
    };
  };
  'DELETE /client-report-links/{id}': {path: {id: string}; answer: null};
  'GET /client-reports/{token}': {path: {token: string}; answer: ClientReport};
  'GET /monitors/{id}/client-report/schedule': {path: {id: string}; answer: MailSchedule};
  'PUT /monitors/{id}/client-report/schedule': {
    path: {id: string};
    body: {every: ('week' | 'month') | null; to: string[]; timezone?: string; replyTo?: string | null};
    answer: MailSchedule;
  };
  'GET /monitors/{id}/client-report/mails': {
    path: {id: string};
    query: {limit?: number; cursor?: string};
    answer: {
      items: {
        id: string;
        address: string;
        period: {from: string; to: string; timezone: string};
        state: 'pending' | 'sent' | 'failed';
        attempts: number;
        error: string | null;
        createdAt: string;
        nextAttemptAt: string | null;
        sentAt: string | null;
      }[];
      next: string | null;
    };
  };
  'POST /monitors/{id}/client-report/mails': {
    path: {id: string};
    body: {period?: 'last-week' | 'last-month' | 'this-week' | 'this-month'; from?: string; to?: string; timezone?: string};
    answer: {queued: number};
  };
  'GET /report-recipients/{token}': {path: {token: string}; answer: {workspace: string; site: string; stopped: boolean}};
  'PUT /report-recipients/{token}': {
    path: {token: string};
    body: {stopped: boolean};
    answer: {workspace: string; site: string; stopped: boolean};
  };
  'GET /workspace/logo': {answer: {logo: string | null}};
  'PUT /workspace/logo': {body: {data: string}; answer: {logo: string | null}};
  'DELETE /workspace/logo': {answer: null};
  'GET /logos/{key}': {path: {key: string}; answer: null};
}
export interface Session {
  user: {id: string; email: string; name: string} | null;
  admin: boolean;
  workspaces: {id: string; name: string; role: 'viewer' | 'editor' | 'owner'}[];
  csrfToken: string | null;
}
export interface Defaults {
  every?: string;
  cron?: string;
  timezone?: string;
  confirmAfter?: string;
  channels?: string[];
  escalation?: string | null;
  regions?: string[];
  settings?: OpenSettings;
}
export interface OpenSettings {
  level?: 'page' | 'quick' | 'surface' | 'full';
  depth?: number;
  sitemap?: false | string[];
  page?: string[];
  within?: string[];
  exactHost?: boolean;
  followExternal?: boolean;
  robots?: boolean;
  ignore?: string[];
  excludePage?: string[];
  ignoreRegex?: string[];
  excludePageRegex?: string[];
  kinds?: Kind[];
  external?: boolean;
  internal?: boolean;
  externalFragments?: boolean;
  render?: boolean | 'auto';
  secondOpinion?: boolean;
  archive?: boolean;
  maxPages?: number;
  maxLinks?: number;
  maxExternal?: number;
  maxRequests?: number;
  maxRedirects?: number;
  budget?: string;
  timeout?: string;
  rate?: number;
  concurrency?: number;
  hostConcurrency?: number;
  method?: 'auto' | 'get' | 'head';
  userAgent?: string;
  authScope?: 'origin' | 'pages';
  allowActions?: string[];
  policy?: 'visitor' | 'strict' | 'gone';
  rules?: {url?: string; reason?: Reason; status?: number; verdict: Verdict}[];
}
export interface Monitor {
  id: string;
  name: string;
  url: string;
  status: 'cannot-check' | 'broken' | 'likely-broken' | 'new' | 'first-round' | 'ok';
  outage: {wholeSite: boolean; confirmed: boolean; evidence: string} | null;
  faults: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
  setAside: number;
  health: number | null;
  pages: number;
  checked: number;
  complete: boolean;
  asLastSeen: boolean;
  paused: boolean;
  every: string | null;
  cron: string | null;
  timezone: string | null;
  confirmAfter: string;
  channels: string[];
  escalation: string | null;
  alertsAnybody: boolean;
  failingChannels: Channel[];
  regions: string[];
  regionsWithoutWorkers: string[];
  settings: OpenSettings;
  settingsInForce: OpenSettings;
  secrets: {header: string[]; basicAuth: boolean};
  counts: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
  remark: string;
  coverage: {
    pagesRead: number;
    pages: number;
    oldestRead: string | null;
    roundStartedAt: string | null;
    lastRoundEndedAt: string | null;
  } | null;
  trouble: {kind: string; message: string; since: string; confirmed: boolean} | null;
  incident: {id: string; state: 'open' | 'acknowledged' | 'resolved'} | null;
  activeRun: RunBrief | null;
  lastRun: RunBrief | null;
  recentRuns: {
    id: string;
    state: 'queued' | 'running' | 'done' | 'failed' | 'cancelled';
    finishedAt: string | null;
    broken: number | null;
    health: number | null;
  }[];
  nextRunAt: string | null;
  createdAt: string;
}
export interface Channel {
  id: string;
  type: 'email' | 'slack' | 'discord' | 'teams' | 'pagerduty' | 'webhook';
  name: string;
  target: string;
  failing: {error: string; since: string} | null;
  createdAt: string;
}
export interface RunBrief {
  id: string;
  monitorId: string;
  state: 'queued' | 'running' | 'done' | 'failed' | 'cancelled';
  trigger: 'manual' | 'created' | 'schedule' | 'import' | 'recovery' | 'recheck';
  summary: {
    pages: number;
    found: number;
    checked: number;
    ok: number;
    redirect: number;
    broken: number;
    blocked: number;
    unverified: number;
    skipped: number;
    health: number | null;
    complete: boolean;
    seconds: number;
    requests: number;
  } | null;
  result: {broken: number; awaiting: number; health: number | null} | null;
  sentence: string | null;
  progress: {
    pages: number;
    found: number;
    checked: number;
    broken: number;
    waiting: number;
    requests: number;
    seconds: number;
    sample: {url: string; reason: Reason; evidence: string}[];
  } | null;
  regions: {
    region: string;
    state: 'queued' | 'running' | 'done' | 'failed' | 'cancelled' | 'no-workers';
    summary: {
      pages: number;
      found: number;
      checked: number;
      ok: number;
      redirect: number;
      broken: number;
      blocked: number;
      unverified: number;
      skipped: number;
      health: number | null;
      complete: boolean;
      seconds: number;
      requests: number;
    } | null;
    progress: {
      pages: number;
      found: number;
      checked: number;
      broken: number;
      waiting: number;
      requests: number;
      seconds: number;
      sample: {url: string; reason: Reason; evidence: string}[];
    } | null;
    sentence: string | null;
  }[];
  added: number;
  fixed: number;
  leftOut: number;
  queuedAt: string;
  startedAt: string | null;
  finishedAt: string | null;
}
export interface Settings {
  level?: 'page' | 'quick' | 'surface' | 'full';
  depth?: number;
  sitemap?: false | string[];
  page?: string[];
  within?: string[];
  exactHost?: boolean;
  followExternal?: boolean;
  robots?: boolean;
  ignore?: string[];
  excludePage?: string[];
  ignoreRegex?: string[];
  excludePageRegex?: string[];
  kinds?: Kind[];
  external?: boolean;
  internal?: boolean;
  externalFragments?: boolean;
  render?: boolean | 'auto';
  secondOpinion?: boolean;
  archive?: boolean;
  maxPages?: number;
  maxLinks?: number;
  maxExternal?: number;
  maxRequests?: number;
  maxRedirects?: number;
  budget?: string;
  timeout?: string;
  rate?: number;
  concurrency?: number;
  hostConcurrency?: number;
  method?: 'auto' | 'get' | 'head';
  userAgent?: string;
  header?: string[];
  basicAuth?: string;
  authScope?: 'origin' | 'pages';
  allowActions?: string[];
  policy?: 'visitor' | 'strict' | 'gone';
  rules?: {url?: string; reason?: Reason; status?: number; verdict: Verdict}[];
}
export interface Run {
  id: string;
  monitorId: string;
  state: 'queued' | 'running' | 'done' | 'failed' | 'cancelled';
  trigger: 'manual' | 'created' | 'schedule' | 'import' | 'recovery' | 'recheck';
  summary: {
    pages: number;
    found: number;
    checked: number;
    ok: number;
    redirect: number;
    broken: number;
    blocked: number;
    unverified: number;
    skipped: number;
    health: number | null;
    complete: boolean;
    seconds: number;
    requests: number;
  } | null;
  result: {broken: number; awaiting: number; health: number | null} | null;
  sentence: string | null;
  progress: {
    pages: number;
    found: number;
    checked: number;
    broken: number;
    waiting: number;
    requests: number;
    seconds: number;
    sample: {url: string; reason: Reason; evidence: string}[];
  } | null;
  regions: {
    region: string;
    state: 'queued' | 'running' | 'done' | 'failed' | 'cancelled' | 'no-workers';
    summary: {
      pages: number;
      found: number;
      checked: number;
      ok: number;
      redirect: number;
      broken: number;
      blocked: number;
      unverified: number;
      skipped: number;
      health: number | null;
      complete: boolean;
      seconds: number;
      requests: number;
    } | null;
    progress: {
      pages: number;
      found: number;
      checked: number;
      broken: number;
      waiting: number;
      requests: number;
      seconds: number;
      sample: {url: string; reason: Reason; evidence: string}[];
    } | null;
    sentence: string | null;
  }[];
  added: number;
  fixed: number;
  leftOut: number;
  queuedAt: string;
  startedAt: string | null;
  finishedAt: string | null;
  site: string[];
  notices: string[];
  notChecked: NotChecked[];
  problem: {kind: string; message: string} | null;
}
export interface NotChecked {
  reason:
    | 'ok'
    | 'moved'
    | 'redirected'
    | 'not-found'
    | 'client-error'
    | 'server-error'
    | 'no-such-host'
    | 'refused'
    | 'bad-certificate'
    | 'redirect-loop'
    | 'too-many-redirects'
    | 'invalid-url'
    | 'local-address'
    | 'expired'
    | 'soft-404'
    | 'parked'
    | 'removed'
    | 'no-site'
    | 'missing-object'
    | 'sign-in-prompt'
    | 'wrong-type'
    | 'unwritten-page'
    | 'forbidden'
    | 'challenge'
    | 'rate-limited'
    | 'known-blocker'
    | 'sign-in-page'
    | 'consent-page'
    | 'redirect-unanswered'
    | 'timeout'
    | 'connection-lost'
    | 'dns-failure'
    | 'cdn-error'
    | 'protocol-error'
    | 'local-failure'
    | 'needs-browser'
    | 'awaiting-confirmation'
    | 'ignored'
    | 'action-link'
    | 'carries-token'
    | 'application-view'
    | 'example-domain'
    | 'private-address'
    | 'unsafe-port'
    | 'robots'
    | 'external-off'
    | 'internal-off'
    | 'over-limit'
    | 'out-of-time'
    | 'request-budget'
    | 'out-of-credits'
    | 'interrupted'
    | 'site-down'
    | 'trap'
    | 'app-route'
    | 'needs-build'
    | 'outside-root'
    | 'unread-pages'
    | 'partly-read'
    | 'built-by-script'
    | 'unread-stylesheets'
    | 'unread-sitemap'
    | 'silenced'
    | 'computed-links'
    | 'unread-syntax'
    | 'unread-files'
    | 'given-up'
    | 'network-down';
  count: number;
  remedy: string;
  examples?: string[];
}
export interface Finding {
  url: string;
  internal: boolean;
  verdict: Verdict;
  reason: Reason;
  status: number | null;
  evidence?: string;
  method: ('GET' | 'HEAD') | null;
  redirects: {url: string; status: number; to: string}[];
  finalUrl: string;
  notes: ('missing-fragment' | 'redirected-to-home' | 'mixed-content' | 'incomplete-chain' | 'partly-read' | 'content-changed')[];
  count: number;
  pageCount: number;
  foundOn: {
    line: number;
    column: number;
    kind: Kind;
    text: string;
    href?: string;
    region?: 'content' | 'menu' | 'header' | 'footer' | 'sidebar' | 'comment';
    edit?: string;
    textBefore?: string;
    image?: string;
    missingFragment?: string;
    page: string;
    firstSeen: string;
    lastChecked: string;
    lastWorked: string | null;
  }[];
  suggestions?: {kind: string; url: string; sure: boolean; fragment?: string}[];
  id: string;
  monitorId: string;
  state: 'open' | 'snoozed' | 'ignored' | 'closed';
  group: Group;
  kind: Kind;
  image: string | null;
  contentChange?: {oldTitle: string; newTitle: string};
  firstSeen: string;
  lastChecked: string;
  lastWorked: string | null;
  mainRegion: {region: 'content' | 'menu' | 'header' | 'footer' | 'sidebar' | 'comment'; pages: number} | null;
  regions: {region: string; verdict: Verdict; reason: Reason; status: number | null; evidence?: string; checkedAt: string}[];
  brokenOnlyFrom: string[];
  suspected: Reason | null;
  doubt: Reason | null;
  flapping: boolean;
  probablyDead: boolean;
  canRecheck: boolean;
  rechecking: boolean;
  recheck: {
    result: 'works' | 'removed' | 'still-broken' | 'left-out' | 'inconclusive';
    pagesRead: number;
    isQueued: boolean;
  } | null;
  recheckAt: string | null;
  snoozedUntil: string | null;
  ignoredReason: string | null;
  closedAt: string | null;
  closedAs: ('works' | 'removed' | 'excluded' | 'accepted') | null;
}
export interface Connection {
  isWordPress: boolean;
  type: 'wordpress' | null;
  site: string | null;
  admin: string | null;
  user: string | null;
  name: string | null;
  roles: string[] | null;
  cannotChange: string[] | null;
  connectedBy: string | null;
  connectedAt: string | null;
}
export interface FixItem {
  type: string;
  title: string;
  link: string | null;
  edit: string;
  state: 'planned' | 'writing' | 'applied' | 'failed' | 'undone';
  problem: string | null;
  excerpts: {before: string; after: string}[];
}
export interface Fix {
  id: string;
  monitorId: string;
  findingId: string;
  url: string;
  action: 'replace' | 'unlink' | 'suggestion' | 'archive';
  changes: {fragment?: string; to: string | null}[];
  items: FixItem[];
  state: 'pending' | 'applied' | 'failed' | 'undone';
  message: string | null;
  recheck: ('pending' | 'closed' | 'still-there') | null;
  canUndo: boolean;
  undoing: boolean;
  madeBy: string;
  createdAt: string;
  finishedAt: string | null;
  undoneBy: string | null;
  undoneAt: string | null;
}
export interface Incident {
  id: string;
  monitorId: string;
  monitorName: string;
  state: 'open' | 'acknowledged' | 'resolved';
  cause: 'broken-links' | 'start-page' | 'cannot-check';
  title: string;
  openedAt: string;
  escalateAt: string | null;
  escalationHold: ('paused' | 'first-run') | null;
  acknowledgedAt: string | null;
  acknowledgedBy: string | null;
  resolvedAt: string | null;
}
export interface Escalation {
  id: string;
  name: string;
  steps: {after: string; channels: string[]}[];
}
export interface ChannelType {
  type: 'email' | 'slack' | 'discord' | 'teams' | 'pagerduty' | 'webhook';
  label: string;
  unavailable?: string;
  form: {name: string; label: string; kind: 'url' | 'key' | 'list' | 'choice'; hint?: string; options?: {[k: string]: string}}[];
}
export interface Delivery {
  id: string;
  channelId: string;
  channelName: string;
  monitorId: string | null;
  incidentId: string | null;
  event:
    | 'incident.opened'
    | 'incident.escalated'
    | 'incident.acknowledged'
    | 'incident.resolved'
    | 'link.broke'
    | 'link.recovered'
    | 'domain.gone'
    | 'content.changed'
    | 'monitor.trouble'
    | 'monitor.recovered'
    | 'monitor.summary'
    | 'test';
  title: string;
  state: 'pending' | 'sent' | 'failed';
  attempts: number;
  error: string | null;
  createdAt: string;
  nextAttemptAt: string | null;
  sentAt: string | null;
}
export interface Scan {
  id: string;
  url: string;
  state: 'queued' | 'running' | 'done' | 'failed' | 'cancelled';
  summary: {
    pages: number;
    found: number;
    checked: number;
    ok: number;
    redirect: number;
    broken: number;
    blocked: number;
    unverified: number;
    skipped: number;
    health: number | null;
    complete: boolean;
    seconds: number;
    requests: number;
  } | null;
  faults: number;
  error: string | null;
  createdAt: string;
  finishedAt: string | null;
  anonymous: boolean;
  progress: {found: number; checked: number; broken: number; links: ScanLink[]} | null;
  report: {
    site: string[];
    notices: string[];
    notChecked: NotChecked[];
    version: 1;
    start: string[];
    startedAt: string;
    summary: {
      pages: number;
      found: number;
      checked: number;
      ok: number;
      redirect: number;
      broken: number;
      blocked: number;
      unverified: number;
      skipped: number;
      health: number | null;
      complete: boolean;
      seconds: number;
      requests: number;
    };
    problem?: {kind: string; message: string};
    links: ScanLink[];
  } | null;
}
export interface ScanLink {
  url: string;
  internal: boolean;
  verdict: Verdict;
  reason: Reason;
  status: number | null;
  evidence?: string;
  method: ('GET' | 'HEAD') | null;
  redirects: {url: string; status: number; to: string}[];
  finalUrl: string;
  notes: ('missing-fragment' | 'redirected-to-home' | 'mixed-content' | 'incomplete-chain' | 'partly-read' | 'content-changed')[];
  count: number;
  pageCount: number;
  foundOn?: {
    line: number;
    column: number;
    kind: Kind;
    text: string;
    href?: string;
    region?: 'content' | 'menu' | 'header' | 'footer' | 'sidebar' | 'comment';
    edit?: string;
    textBefore?: string;
    image?: string;
    missingFragment?: string;
    page: string;
  }[];
  suggestions?: {kind: string; url: string; sure: boolean; fragment?: string}[];
}
export interface PublicReport {
  of: 'monitor' | 'scan';
  url: string;
  status: 'cannot-check' | 'broken' | 'likely-broken' | 'new' | 'first-round' | 'ok';
  outage: {wholeSite: boolean; confirmed: boolean; evidence: string} | null;
  faults: {broken: number; awaiting: number; blocked: number; unverified: number; noted: number};
  setAside: number;
  health: number | null;
  pages: number;
  checked: number;
  complete: boolean;
  asLastSeen: boolean;
  checkedAt: string | null;
  broken: number;
  awaiting: number;
  doubtful: number;
  doubts: PublicLink[];
  notChecked: {
    reason:
      | 'ok'
      | 'moved'
      | 'redirected'
      | 'not-found'
      | 'client-error'
      | 'server-error'
      | 'no-such-host'
      | 'refused'
      | 'bad-certificate'
      | 'redirect-loop'
      | 'too-many-redirects'
      | 'invalid-url'
      | 'local-address'
      | 'expired'
      | 'soft-404'
      | 'parked'
      | 'removed'
      | 'no-site'
      | 'missing-object'
      | 'sign-in-prompt'
      | 'wrong-type'
      | 'unwritten-page'
      | 'forbidden'
      | 'challenge'
      | 'rate-limited'
      | 'known-blocker'
      | 'sign-in-page'
      | 'consent-page'
      | 'redirect-unanswered'
      | 'timeout'
      | 'connection-lost'
      | 'dns-failure'
      | 'cdn-error'
      | 'protocol-error'
      | 'local-failure'
      | 'needs-browser'
      | 'awaiting-confirmation'
      | 'ignored'
      | 'action-link'
      | 'carries-token'
      | 'application-view'
      | 'example-domain'
      | 'private-address'
      | 'unsafe-port'
      | 'robots'
      | 'external-off'
      | 'internal-off'
      | 'over-limit'
      | 'out-of-time'
      | 'request-budget'
      | 'out-of-credits'
      | 'interrupted'
      | 'site-down'
      | 'trap'
      | 'app-route'
      | 'needs-build'
      | 'outside-root'
      | 'unread-pages'
      | 'partly-read'
      | 'built-by-script'
      | 'unread-stylesheets'
      | 'unread-sitemap'
      | 'silenced'
      | 'computed-links'
      | 'unread-syntax'
      | 'unread-files'
      | 'given-up'
      | 'network-down';
    count: number;
  }[];
}
export interface PublicLink {
  url: string;
  verdict: Verdict;
  reason: Reason;
  status: number | null;
  evidence?: string;
  pageCount: number;
  foundOn?: {page: string; text: string}[];
  otherSizes?: number;
  sizeOf?: string;
}
export interface ClientReport {
  workspace: {name: string; logo: string | null};
  site: string;
  period: {from: string; to: string; timezone: string};
  isOngoing: boolean;
  summary: string;
  warnings: string[];
  figures: {openAtStart: number; found: number; fixed: number; otherwiseClosed: number; openAtEnd: number} | null;
  trend: {day: string; open: number}[];
  open: {
    url: string;
    what: string;
    where: string;
    page: string | null;
    text: string;
    foundOn: string;
    fixedOn: string | null;
    isNew: boolean;
  }[];
  fixed: {
    url: string;
    what: string;
    where: string;
    page: string | null;
    text: string;
    foundOn: string;
    fixedOn: string | null;
    isNew: boolean;
  }[];
  notes: string[];
}
export interface MailSchedule {
  every: ('week' | 'month') | null;
  timezone: string | null;
  replyTo: string | null;
  nextAt: string | null;
  recipients: {address: string; stoppedAt: string | null}[];
  failures: {
    id: string;
    address: string;
    period: {from: string; to: string; timezone: string};
    state: 'pending' | 'sent' | 'failed';
    attempts: number;
    error: string | null;
    createdAt: string;
    nextAttemptAt: string | null;
    sentAt: string | null;
  }[];
  canSend: boolean;
  hasPublicUrl: boolean;
}
