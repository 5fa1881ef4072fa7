export * from './advise-retention';
export * from './cost';
export * from './outages';
export * from './storage-by-team';
export * from './volume-trend';
export * from './weekly-report';
