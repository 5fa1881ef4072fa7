import { answerMcp } from '../../server/mcp/answer';

export { answerMcp as GET, answerMcp as POST, answerMcp as DELETE };
