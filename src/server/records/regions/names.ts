export const DEFAULT_REGION = 'default';
export const REGION_NAME = /^[a-z\d][a-z\d-]{0,31}$/;
export const REGION_NAME_RULE = 'takes up to 32 lower-case letters, digits and hyphens, such as eu or us-east';
