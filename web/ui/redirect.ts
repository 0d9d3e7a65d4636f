import { useNavigate } from '@tanstack/react-router';
import { useEffect } from 'react';

/** Goes there once. The router's own Navigate goes again at each render, which never ends under a screen that reads the address. */
export function Redirect({ to }: { to: '/' | '/scans' | '/settings' }): null {
  const navigate = useNavigate();
  useEffect(() => void navigate({ to, replace: true }), [navigate, to]);
  return null;
}
