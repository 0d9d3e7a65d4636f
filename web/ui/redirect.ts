import { useNavigate } from '@tanstack/react-router';
import { useEffect } from 'react';

/** Navigates once. The router's own Navigate does so at each render, which loops under a screen that reads the URL. */
export function Redirect({ to }: { to: '/' | '/scans' | '/settings' }): null {
  const navigate = useNavigate();
  useEffect(() => void navigate({ to, replace: true }), [navigate, to]);
  return null;
}
