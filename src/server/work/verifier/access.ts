import type { Ask } from '../../../sources/verifier/question.ts';
import { networkOf } from '../../records/accounts/workspaces.ts';
import type { Context } from '../../store/context.ts';
import { type AskOptions, createAsk } from './ask.ts';
import { metered } from './meter.ts';

/** How a crawl, a check of a list or an API call uses the verifier. */
export interface VerifierAccess extends Pick<AskOptions, 'workspaceId' | 'since'> {
  /** The reservation that pays for the answers. Without one they are free. */
  reservationId?: string;
}

/** The one way to put questions to the verifier: within the workspace's networks, and against its credits. */
export async function openVerifier(
  context: Context,
  { reservationId, ...asker }: VerifierAccess & Pick<AskOptions, 'signal' | 'onRemembered'>,
): Promise<Ask> {
  const network = await networkOf(context, asker.workspaceId);
  return metered(context, reservationId, createAsk(context, { ...asker, network }));
}
