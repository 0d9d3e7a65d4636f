import { createContext, useContext } from 'react';
import type { Monitor } from '../api/schema';

export const CurrentMonitor = createContext<Monitor | undefined>(undefined);

/** For components inside a monitor's screen. */
export const useMonitor = (): Monitor => useContext(CurrentMonitor) as Monitor;
