// The Client alone loads in a fraction of the time that all of undici does.
declare module 'undici/lib/dispatcher/client.js' {
  import { Client } from 'undici';
  export default Client;
}
