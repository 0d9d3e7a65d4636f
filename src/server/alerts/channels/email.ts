// Plain text only, so nothing in a crawled page can become markup. The mail server is the operator's.
import { createTransport } from 'nodemailer';
import { oneLine } from '../../../report/plain-text.ts';
import { SECOND } from '../../time.ts';
import { paragraphsOf } from '../compose.ts';
import type { Sender } from './sender.ts';

const TIMEOUTS = { connectionTimeout: 15 * SECOND, greetingTimeout: 30 * SECOND, socketTimeout: 60 * SECOND };

export const sendEmail: Sender = async ({ id, alert, destination, config }) => {
  if (!config.smtp) return { error: 'This server has no mail server to send through: start it with --smtp.', final: false };
  const { hostname } = new URL(config.publicUrl);
  const transport = createTransport({ url: config.smtp, ...TIMEOUTS });
  try {
    const { rejected } = await transport.sendMail({
      from: config.mailFrom ?? `Linkproof <linkproof@${/^[\d.]+$|^\[/.test(hostname) ? 'localhost' : hostname}>`,
      to: destination.to,
      subject: alert.title,
      text: `${[...paragraphsOf(alert, 20_000), `Open in Linkproof: ${alert.link}`].join('\n\n')}\n`,
      messageId: `<${id}@linkproof>`,
      references: alert.incident ? `<${alert.incident.id}@linkproof>` : undefined,
      headers: { 'Auto-Submitted': 'auto-generated' },
    });
    // The others have it, and another try would repeat it to them.
    return rejected.length > 0
      ? { error: `The mail server refused ${rejected.join(', ')}. The others got it.`, final: true }
      : undefined;
  } catch (error) {
    const { message, code, responseCode = 0 } = error as Error & { code?: string; responseCode?: number };
    // A refused sign-in is the operator's to mend, so the alert waits for that.
    return { error: oneLine(message).slice(0, 300), final: responseCode >= 500 && responseCode !== 530 && code !== 'EAUTH' };
  } finally {
    transport.close();
  }
};
