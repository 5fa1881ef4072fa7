/** A failure that the user can mend. Its message is one line that names the cause and holds no secret. */
export class UserError extends Error {
  override readonly name = 'UserError';
}

/** The request is sound, but the present state forbids it. */
export class ConflictError extends UserError {}

/** The request names something that Tideline does not know. */
export class NotFoundError extends UserError {}
