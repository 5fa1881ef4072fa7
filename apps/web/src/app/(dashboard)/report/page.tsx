export { ReportPage as default } from '../../../features/review/report-page';
