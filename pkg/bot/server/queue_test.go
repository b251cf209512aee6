package server

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/kubectl-vzone/vzone/pkg/codehost"
)

func newPullTask(number int, forceRerun bool) task {
	return newTask(codehost.Event{Number: number, ForceRerun: forceRerun})
}

func TestTaskQueue_MergesTasksAndLimitsSize(t *testing.T) {
	queue := newTaskQueue(2)
	assert.True(t, queue.addTask(newPullTask(1, false), false))
	assert.True(t, queue.addTask(newPullTask(2, false), false))
	assert.False(t, queue.addTask(newPullTask(3, false), false))
	assert.True(t, queue.addTask(newPullTask(1, true), false))
	firstTask, _ := queue.takeTask()
	assert.Equal(t, newPullTask(1, true), firstTask)
	assert.Equal(t, 2, queue.countUnfinishedTasks())

	queue.closeQueue()
	_, ok := queue.takeTask()
	assert.False(t, ok, "closeQueue discards queued tasks")
}

func TestTaskQueue_SerializesKeysAndReservesCapacity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := newTaskQueue(1)
		queue.addTask(newPullTask(1, false), false)
		runningTask, _ := queue.takeTask()
		queue.addTask(newPullTask(1, true), false)
		var nextTask task
		var isAdded bool
		go func() { nextTask, _ = queue.takeTask() }()
		go func() { isAdded = queue.addTask(newPullTask(2, false), true) }()
		synctest.Wait()
		assert.Zero(t, nextTask)
		assert.False(t, isAdded)

		queue.finishTask(runningTask)
		synctest.Wait()
		assert.Equal(t, newPullTask(1, true), nextTask)
		assert.True(t, isAdded)
	})
}
