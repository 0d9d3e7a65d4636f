// Forms whose fields are named as in the API, so that each validation error is shown at its field.
import { useMutation } from '@tanstack/react-query';
import { type ComponentProps, createContext, type ReactNode, useContext, useEffect, useId, useRef } from 'react';
import { capitalized } from '../../src/util/plain-text.ts';
import { ApiError, type FieldError } from '../api/client.ts';
import { refresh } from '../api/queries.ts';
import { Button } from './controls.tsx';
import { Notice } from './layout.tsx';
import { toast } from './toasts.tsx';

/** What was typed. */
export interface Values {
  /** Not trimmed, for passwords. */
  exact(name: string): string;
  text(name: string): string;
  /** Undefined for a field that was left empty. */
  given(name: string): string | undefined;
  lines(name: string): string[];
  all(name: string): string[];
}

export function valuesOf(form: HTMLFormElement): Values {
  const data = new FormData(form);
  const exact = (name: string): string => String(data.get(name) ?? '');
  return {
    exact,
    text: (name) => exact(name).trim(),
    given: (name) => exact(name).trim() || undefined,
    lines: (name) =>
      exact(name)
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    all: (name) => data.getAll(name).map(String),
  };
}

const FormState = createContext({ errors: [] as FieldError[], busy: false });

const belongsTo = ({ field }: FieldError, name: string): boolean => `${field.replace(/^defaults\./, '')}.`.startsWith(`${name}.`);

function reveal(field: HTMLElement): void {
  for (let fold = field.closest('details'); fold; fold = fold.parentElement?.closest('details') ?? null) fold.open = true;
  field.focus();
}

interface FormProps {
  /** If it resolves to text, that is shown as a toast. */
  onSubmit: (values: Values) => Promise<unknown>;
  className?: string;
  children: ReactNode;
}

export function Form({ onSubmit, className = 'form', children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const alert = useRef<HTMLDivElement>(null);
  const { mutate, error, isPending } = useMutation({
    mutationFn: onSubmit,
    onSuccess(result) {
      if (typeof result === 'string') toast(result);
      return refresh();
    },
  });
  const errors = error instanceof ApiError ? error.errors : [];
  const names = [...(form.current?.querySelectorAll<HTMLElement>('[data-field]') ?? [])].map(
    ({ dataset }) => dataset.field ?? '',
  );
  const allPlaced = errors.length > 0 && errors.every((each) => names.some((name) => belongsTo(each, name)));
  useEffect(() => {
    const first = error && (alert.current ?? form.current?.querySelector<HTMLElement>('[aria-invalid=true]'));
    if (first) reveal(first);
  }, [error]);
  return (
    <form
      ref={form}
      className={className}
      onInvalid={(event) => reveal(event.target as HTMLElement)}
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate(valuesOf(event.currentTarget));
      }}
    >
      {error && !allPlaced && (
        <div role="alert" className="form-alert" tabIndex={-1} ref={alert}>
          <Notice tone="bad">{error.message}</Notice>
        </div>
      )}
      <FormState value={{ errors, busy: isPending }}>{children}</FormState>
    </form>
  );
}

export function Submit({ look = 'primary', children }: { look?: 'primary' | 'danger'; children: ReactNode }): ReactNode {
  return (
    <Button type="submit" look={look} busy={useContext(FormState).busy}>
      {children}
    </Button>
  );
}

interface Labelled {
  name: string;
  label: string;
  hint?: ReactNode;
  /** The label is only for screen readers. */
  bare?: boolean;
}

type ControlProps = Pick<ComponentProps<'input'>, 'id' | 'name' | 'aria-describedby' | 'aria-invalid'>;

function useFieldNotes(name: string, hint: ReactNode): { id: string; controlProps: ControlProps; notes: ReactNode } {
  const id = useId();
  const messages = useContext(FormState)
    .errors.filter((error) => belongsTo(error, name))
    .map(({ message }) => message);
  const notes = (hint || messages.length > 0) && (
    <div id={`${id}-notes`} className="notes">
      {[...new Set(messages)].map((message) => (
        <p key={message} className="error">
          {capitalized(message)}
        </p>
      ))}
      {hint && <p className="muted">{hint}</p>}
    </div>
  );
  return {
    id,
    notes,
    controlProps: { 'aria-describedby': notes ? `${id}-notes` : undefined, 'aria-invalid': messages.length > 0 },
  };
}

function Field({
  name,
  label,
  hint,
  bare,
  control,
}: Labelled & { control: (controlProps: ControlProps) => ReactNode }): ReactNode {
  const { id, controlProps, notes } = useFieldNotes(name, hint);
  return (
    <div className="field" data-field={name}>
      <label htmlFor={id} className={bare ? 'visually-hidden' : undefined}>
        {label}
      </label>
      {control({ ...controlProps, id, name })}
      {notes}
    </div>
  );
}

export function Input({ name, label, hint, bare, ...rest }: Labelled & ComponentProps<'input'>): ReactNode {
  return <Field {...{ name, label, hint, bare }} control={(controlProps) => <input {...controlProps} {...rest} />} />;
}

export function Lines({ name, label, hint, ...rest }: Labelled & ComponentProps<'textarea'>): ReactNode {
  const control = (controlProps: ControlProps): ReactNode => (
    <textarea className="mono" rows={2} spellCheck={false} {...controlProps} {...rest} />
  );
  return <Field {...{ name, label, hint, control }} />;
}

type SelectProps = Labelled & ComponentProps<'select'> & { options: Record<string, string> };

export const optionsOf = (options: Record<string, string>): ReactNode =>
  Object.entries(options).map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));

export function Select({ name, label, hint, options, ...rest }: SelectProps): ReactNode {
  const control = (controlProps: ControlProps): ReactNode => (
    <select {...controlProps} {...rest}>
      {optionsOf(options)}
    </select>
  );
  return <Field {...{ name, label, hint, control }} />;
}

export function Checkbox({ name, label, hint, ...rest }: Labelled & ComponentProps<'input'>): ReactNode {
  const { id, controlProps, notes } = useFieldNotes(name, hint);
  return (
    <div className="checkbox" data-field={name}>
      <input type="checkbox" id={id} name={name} {...controlProps} {...rest} />
      <label htmlFor={id}>{label}</label>
      {notes}
    </div>
  );
}

/** Several controls that make one field. */
export function Group({ name, label, hint, children }: Labelled & { children: ReactNode }): ReactNode {
  const { controlProps, notes } = useFieldNotes(name, hint);
  return (
    <fieldset className="field wide" data-field={name} tabIndex={-1} {...controlProps}>
      <legend>{label}</legend>
      {children}
      {notes}
    </fieldset>
  );
}

type ChecklistProps = Labelled & { options: Record<string, string>; checked: readonly string[] };

export function Checklist({ options, checked, ...group }: ChecklistProps): ReactNode {
  return (
    <Group {...group}>
      <div className="checklist">
        {Object.entries(options).map(([value, text]) => (
          <label key={value}>
            <input type="checkbox" name={group.name} value={value} defaultChecked={checked.includes(value)} />
            {text}
          </label>
        ))}
      </div>
    </Group>
  );
}

export function Advanced({ about, children }: { about: string; children: ReactNode }): ReactNode {
  return (
    <details className="advanced">
      <summary>
        <span className="strong">Advanced</span> <span className="muted">{about}</span>
      </summary>
      {children}
    </details>
  );
}

/** For a web address. `type="url"` would refuse a bare host name. */
export const ADDRESS_INPUT = { inputMode: 'url', autoCapitalize: 'none', spellCheck: false, required: true } as const;
