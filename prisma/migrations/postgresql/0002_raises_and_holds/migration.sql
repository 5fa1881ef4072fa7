-- AlterTable
ALTER TABLE "Acknowledgement" DROP CONSTRAINT "Acknowledgement_pkey",
ADD COLUMN     "digest" TEXT NOT NULL DEFAULT '',
ADD CONSTRAINT "Acknowledgement_pkey" PRIMARY KEY ("alertId", "revision", "digest");

-- AlterTable
ALTER TABLE "SubscriptionRollup" ADD COLUMN     "partitionUnreadBytes" DOUBLE PRECISION,
ADD COLUMN     "partitionUnreadBytesMax" DOUBLE PRECISION;

-- CreateTable
CREATE TABLE "Raise" (
    "id" TEXT NOT NULL,
    "cluster" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "openedAt" BIGINT NOT NULL,
    "endedAt" BIGINT,
    "data" TEXT NOT NULL,
    "permanentBy" TEXT,

    CONSTRAINT "Raise_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Hold" (
    "id" TEXT NOT NULL,
    "cluster" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "openedAt" BIGINT NOT NULL,
    "endedAt" BIGINT,
    "data" TEXT NOT NULL,
    "releaseAskedBy" TEXT,

    CONSTRAINT "Hold_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Raise_endedAt_idx" ON "Raise"("endedAt");

-- CreateIndex
CREATE INDEX "Raise_openedAt_idx" ON "Raise"("openedAt");

-- CreateIndex
CREATE INDEX "Hold_endedAt_idx" ON "Hold"("endedAt");

-- CreateIndex
CREATE INDEX "Hold_openedAt_idx" ON "Hold"("openedAt");

-- AlterTable
ALTER TABLE "CurrentSubscription" ADD COLUMN "urgency" INTEGER, ADD COLUMN "deadlineAt" DOUBLE PRECISION;
-- The status stands in until the next poll.
UPDATE "CurrentSubscription" SET "urgency" = CASE "status" WHEN 0 THEN 3 WHEN 1 THEN 0 WHEN 2 THEN 2 WHEN 3 THEN 4 ELSE 8 END;
ALTER TABLE "CurrentSubscription" ALTER COLUMN "urgency" SET NOT NULL;
ALTER TABLE "CurrentSubscription" ADD COLUMN "hourStatus" INTEGER, ADD COLUMN "hourHeadroomMs" DOUBLE PRECISION,
    ADD COLUMN "hourRetentionUsed" DOUBLE PRECISION, ADD COLUMN "hourLagAgeMs" DOUBLE PRECISION;
UPDATE "CurrentSubscription" SET "hourStatus" = "status", "hourHeadroomMs" = "headroomMs",
    "hourRetentionUsed" = "retentionUsed", "hourLagAgeMs" = "lagAgeMs";

-- AlterTable
ALTER TABLE "CurrentTopic" DROP COLUMN "growthBytesPerSecond", DROP COLUMN "recent";

-- AlterTable
ALTER TABLE "SubscriptionRollup" ADD COLUMN "waitMs" DOUBLE PRECISION;
ALTER TABLE "SubscriptionRollup" ADD COLUMN "patienceMs" DOUBLE PRECISION;

-- CreateTable
CREATE TABLE "PushedPosition" (
    "cluster" TEXT NOT NULL,
    "reader" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "partition" INTEGER NOT NULL,
    "offset" BIGINT NOT NULL,
    "pushedAt" BIGINT NOT NULL,

    CONSTRAINT "PushedPosition_pkey" PRIMARY KEY ("cluster","reader","topic","partition")
);

-- CreateTable
CREATE TABLE "Report" (
    "id" TEXT NOT NULL,
    "createdAt" BIGINT NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "Report_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ReportSchedule" (
    "key" TEXT NOT NULL,
    "knownSince" BIGINT NOT NULL,

    CONSTRAINT "ReportSchedule_pkey" PRIMARY KEY ("key")
);

-- AlterTable
ALTER TABLE "Session" ADD COLUMN "teams" TEXT;
