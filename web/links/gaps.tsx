import type { ReactNode } from 'react';
import { labelOfNotChecked } from '../../src/model/labels.ts';
import type { NotChecked } from '../api/schema';
import { WebLink } from '../ui/text.tsx';

/** What was not checked, why, and what to do about it. */
export function Gaps({ gaps }: { gaps: NotChecked[] }): ReactNode {
  return (
    <ul className="rows">
      {gaps.map((gap) => (
        <li key={gap.reason} className="padded">
          <p className="strong">{labelOfNotChecked(gap)}</p>
          <p className="muted">{gap.remedy}</p>
          {gap.examples?.map((url) => (
            <p key={url}>
              <WebLink url={url} />
            </p>
          ))}
        </li>
      ))}
    </ul>
  );
}
