import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { refresh } from '../api/queries.ts';
import { toast } from './toasts.tsx';

/** A button's action. A text result or a failure is shown as a toast, and then the screen's data is fetched again. */
export function useAction<Result, Given = void>(act: (given: Given) => Promise<Result>): UseMutationResult<Result, Error, Given> {
  return useMutation({
    mutationFn: act,
    onSuccess: (result) => typeof result === 'string' && toast(result),
    onError: (error) => toast(error.message, 'bad'),
    onSettled: refresh,
  });
}
