import { memberRoutes } from './accounts/member-routes.ts';
import { sessionRoutes } from './accounts/session-routes.ts';
import { tokenRoutes } from './accounts/token-routes.ts';
import { workspaceRoutes } from './accounts/workspace-routes.ts';
import { channelRoutes } from './alerts/channel-routes.ts';
import { deliveryRoutes } from './alerts/delivery-routes.ts';
import { creditRoutes } from './credits/routes.ts';
import { dashboardRoutes } from './dashboard/routes.ts';
import { findingRoutes } from './findings/routes.ts';
import { triageRoutes } from './findings/triage-routes.ts';
import type { Routes } from './http/route.ts';
import { escalationRoutes } from './incidents/escalation-routes.ts';
import { incidentRoutes } from './incidents/routes.ts';
import { monitorRoutes } from './monitors/routes.ts';
import { operationRoutes } from './operations/routes.ts';
import { statusRoutes } from './operations/status-routes.ts';
import { regionRoutes } from './regions/routes.ts';
import { runRoutes } from './runs/routes.ts';
import { scanRoutes } from './scans/routes.ts';
import { publicReportRoutes, shareRoutes } from './shares/routes.ts';
import { commandRoutes, verificationRoutes } from './verifier/routes.ts';
import { watchRoutes } from './watch/routes.ts';

export const ROUTES: Routes[] = [
  operationRoutes,
  statusRoutes,
  sessionRoutes,
  workspaceRoutes,
  memberRoutes,
  tokenRoutes,
  monitorRoutes,
  runRoutes,
  regionRoutes,
  findingRoutes,
  triageRoutes,
  incidentRoutes,
  escalationRoutes,
  channelRoutes,
  deliveryRoutes,
  verificationRoutes,
  commandRoutes,
  watchRoutes,
  creditRoutes,
  scanRoutes,
  shareRoutes,
  publicReportRoutes,
  dashboardRoutes,
];
