-- AlterTable
ALTER TABLE "SubscriptionRollup" ADD COLUMN "partitionUnreadBytes" REAL;
ALTER TABLE "SubscriptionRollup" ADD COLUMN "partitionUnreadBytesMax" REAL;

-- CreateTable
CREATE TABLE "Raise" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "cluster" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "openedAt" BIGINT NOT NULL,
    "endedAt" BIGINT,
    "data" TEXT NOT NULL,
    "permanentBy" TEXT
);

-- CreateTable
CREATE TABLE "Hold" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "cluster" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "openedAt" BIGINT NOT NULL,
    "endedAt" BIGINT,
    "data" TEXT NOT NULL,
    "releaseAskedBy" TEXT
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Acknowledgement" (
    "alertId" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,
    "author" TEXT NOT NULL,
    "note" TEXT NOT NULL,
    "at" BIGINT NOT NULL,
    "digest" TEXT NOT NULL DEFAULT '',

    PRIMARY KEY ("alertId", "revision", "digest")
);
INSERT INTO "new_Acknowledgement" ("alertId", "at", "author", "note", "revision") SELECT "alertId", "at", "author", "note", "revision" FROM "Acknowledgement";
DROP TABLE "Acknowledgement";
ALTER TABLE "new_Acknowledgement" RENAME TO "Acknowledgement";
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "Raise_endedAt_idx" ON "Raise"("endedAt");

-- CreateIndex
CREATE INDEX "Raise_openedAt_idx" ON "Raise"("openedAt");

-- CreateIndex
CREATE INDEX "Hold_endedAt_idx" ON "Hold"("endedAt");

-- CreateIndex
CREATE INDEX "Hold_openedAt_idx" ON "Hold"("openedAt");

-- RedefineTables, so that the packed columns stay last. The status stands in for the urgency until the next poll.
CREATE TABLE "new_CurrentSubscription" (
    "seriesId" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "status" INTEGER NOT NULL,
    "activity" INTEGER NOT NULL,
    "dormant" BOOLEAN NOT NULL,
    "retired" BOOLEAN NOT NULL,
    "internal" BOOLEAN NOT NULL,
    "urgency" INTEGER NOT NULL,
    "deadlineAt" REAL,
    "headroomMs" REAL,
    "timeToLossMs" REAL,
    "lag" REAL,
    "lagAgeMs" REAL,
    "retentionUsed" REAL,
    "hourStatus" INTEGER,
    "hourHeadroomMs" REAL,
    "hourRetentionUsed" REAL,
    "hourLagAgeMs" REAL,
    "partitionCount" INTEGER NOT NULL,
    "recent" BLOB NOT NULL,
    "summary" BLOB NOT NULL,
    "partitions" BLOB NOT NULL
);
INSERT INTO "new_CurrentSubscription"
SELECT "seriesId", "status", "activity", "dormant", "retired", "internal",
    CASE "status" WHEN 0 THEN 3 WHEN 1 THEN 0 WHEN 2 THEN 2 WHEN 3 THEN 4 ELSE 8 END, NULL,
    "headroomMs", "timeToLossMs", "lag", "lagAgeMs", "retentionUsed", "status", "headroomMs", "retentionUsed", "lagAgeMs",
    "partitionCount", "recent", "summary", "partitions"
FROM "CurrentSubscription";
DROP TABLE "CurrentSubscription";
ALTER TABLE "new_CurrentSubscription" RENAME TO "CurrentSubscription";

-- AlterTable
ALTER TABLE "CurrentTopic" DROP COLUMN "growthBytesPerSecond";
ALTER TABLE "CurrentTopic" DROP COLUMN "recent";

-- AlterTable
ALTER TABLE "SubscriptionRollup" ADD COLUMN "waitMs" REAL;
ALTER TABLE "SubscriptionRollup" ADD COLUMN "patienceMs" REAL;

-- CreateTable
CREATE TABLE "PushedPosition" (
    "cluster" TEXT NOT NULL,
    "reader" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "partition" INTEGER NOT NULL,
    "offset" BIGINT NOT NULL,
    "pushedAt" BIGINT NOT NULL,

    PRIMARY KEY ("cluster", "reader", "topic", "partition")
);

-- CreateTable
CREATE TABLE "Report" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "createdAt" BIGINT NOT NULL,
    "data" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "ReportSchedule" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "knownSince" BIGINT NOT NULL
);

-- AlterTable
ALTER TABLE "Session" ADD COLUMN "teams" TEXT;
