export const maxMessageBytes = 32 * 1024 * 1024;
export const tooLarge = "The reply is over the limit of 32 MiB. Ask for less at a time.";
export const maxListEntries = 2000;
export const maxListPages = 200;
/** For starting, and for any request but a tool call. */
export const answerSeconds = 30;
/** A tool call may take any time, so long as it reports progress or waits for the user. */
export const silenceMinutes = 5;
