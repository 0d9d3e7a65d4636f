// What a file's name says about it.
export const isHtml = (name: string): boolean => /\.x?html?$/i.test(name);
export const isMarkdown = (name: string): boolean => /\.(?:md|mdx|markdown|mdown|mkd)$/i.test(name);
export const isMdx = (name: string): boolean => /\.mdx$/i.test(name);
export const isStylesheet = (name: string): boolean => /\.css$/i.test(name);
export const isPage = (name: string): boolean => isHtml(name) || isMarkdown(name);
