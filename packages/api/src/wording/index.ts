export * from './markdown';
export * from './report-sections';
export * from './review';
