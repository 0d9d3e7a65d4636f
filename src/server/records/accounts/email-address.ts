import { z } from 'zod';

export const emailAddress = z.string().trim().toLowerCase().max(254).regex(z.regexes.html5Email, 'takes an email address');
