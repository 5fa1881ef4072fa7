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

-- CreateIndex
CREATE INDEX "Raise_endedAt_idx" ON "Raise"("endedAt");

-- CreateIndex
CREATE INDEX "Raise_openedAt_idx" ON "Raise"("openedAt");

-- CreateIndex
CREATE INDEX "Hold_endedAt_idx" ON "Hold"("endedAt");

-- CreateIndex
CREATE INDEX "Hold_openedAt_idx" ON "Hold"("openedAt");
