// Who reads a message. The same advice names a flag in a terminal and a form's field on the dashboard.

/** A scan has no settings, and a visitor's scan is made without signing in. */
export type Audience = 'command' | 'monitor' | 'scan' | 'visitor';

export interface Reader<Setting extends string = string> {
  audience: Audience;
  isCommand: boolean;
  isScan: boolean;
  /** What the machine that made the requests is called. */
  machine: string;
  /** A setting as this reader finds it. `value` is shown only after a flag. */
  setting(name: Setting, value?: string): string;
}
