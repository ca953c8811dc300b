/** What a map's id, and the name of a zone, link or terrain, looks like. */
export const NAME_PATTERN = /^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$/;

export const NAME_RULE = "1 to 128 letters, digits, '.', '_' or '-', starting with a letter or digit";
