// Build plugins that keep track of the libraries in dist/, and hold package.json to them.
import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { isAbsolute, join } from 'node:path';

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
const folderOf = (id) => id.replaceAll('\\', '/').match(/^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0];

/** The package that an import names. Undefined for a file or a part of Node. */
export const packageOf = (id) => (isBuiltin(id) || isAbsolute(id) ? undefined : id.match(/^(?:@[^/]+\/)?\w[^/]*/)?.[0]);

/** Adds the folder of each package that is copied into the output to `folders`. */
export const collectBundled = (folders) => ({
  name: 'collect-bundled',
  moduleParsed({ id }) {
    if (folderOf(id)) folders.add(folderOf(id));
  },
});

/** The packages that are imported on the way from `roots`, without passing a module for which `stopsAt` holds. */
function packagesReached(context, roots, stopsAt) {
  const ids = new Set(roots);
  for (const id of ids) {
    const info = stopsAt(id) || folderOf(id) ? undefined : context.getModuleInfo(id);
    for (const next of [...(info?.importedIds ?? []), ...(info?.dynamicallyImportedIds ?? [])]) ids.add(next);
  }
  return [...new Set([...ids].flatMap((id) => (folderOf(id) ? manifestIn(folderOf(id)).name : (packageOf(id) ?? []))))];
}

/** Fails the build when the installed package or the light install would lack a library, or hide one from a scanner. */
export const checkDependencies = ({ light, isServerOnly }) => ({
  name: 'check-dependencies',
  buildEnd(error) {
    if (error) return;
    const { dependencies } = manifestIn('.');
    const ids = [...this.getModuleIds()];
    const entries = ids.filter((id) => this.getModuleInfo(id)?.isEntry);
    const bundled = [...new Set(ids.flatMap((id) => folderOf(id) ?? []))].map(manifestIn);
    const problems = [
      ...bundled
        .filter(({ name, version }) => dependencies[name] !== version)
        .map(({ name, version }) => `${name} is bundled, so pin it: npm install --save-exact --save-prod ${name}@${version}`),
      ...packagesReached(this, entries, () => false)
        .filter((name) => !dependencies[name])
        .map((name) => `src/ imports ${name}, so it must be a dependency: npm install --save-prod ${name}`),
      ...[...new Set([...packagesReached(this, entries, isServerOnly), ...bundled.map(({ name }) => name)])]
        .filter((name) => !light.includes(name))
        .map((name) => `A check needs ${name}: add "${name}": "*" to scripts/light/package.json, and run npm install`),
    ];
    if (problems.length) this.error(problems.join('\n'));
  },
});

/** Bundling copies other people's code, so their licences ship beside it. */
export function licencesOf(folders) {
  const licenceIn = (folder) => {
    const { name, version, license } = manifestIn(folder);
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  };
  return [...folders].sort().map(licenceIn).join('\n\n---\n\n');
}

/** A CycloneDX list of the bundled packages, for security scanners. */
export function sbomOf(folders) {
  const componentOf = ({ name, version }, type) => ({
    type,
    name,
    version,
    purl: `pkg:npm/${name.replace('@', '%40')}@${version}`,
  });
  const libraries = [...folders].sort().map((folder) => componentOf(manifestIn(folder), 'library'));
  const components = [...new Map(libraries.map((library) => [library.purl, library])).values()];
  const metadata = { component: componentOf(manifestIn('.'), 'application') };
  return `${JSON.stringify({ bomFormat: 'CycloneDX', specVersion: '1.5', version: 1, metadata, components }, null, 2)}\n`;
}
