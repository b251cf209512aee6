package server

import (
	"sync"

	"k8s.io/client-go/util/workqueue"
)

// taskQueue adds a size limit and the merging of tasks to a work queue, which orders the keys and gives each key to
// one worker at a time.
type taskQueue struct {
	keys     workqueue.TypedInterface[taskKey]
	maxTasks int

	mutex sync.Mutex
	// capacityFreed is signaled when queuedTasks shrinks or the queue is closed.
	capacityFreed *sync.Cond
	queuedTasks   map[taskKey]*task
	runningCount  int
}

func newTaskQueue(maxTasks int) *taskQueue {
	q := &taskQueue{keys: workqueue.NewTyped[taskKey](), maxTasks: maxTasks, queuedTasks: map[taskKey]*task{}}
	q.capacityFreed = sync.NewCond(&q.mutex)
	return q
}

// addTask adds t, or merges it into the queued task with the same key, and reports whether it was accepted. If
// isBlocking is true, it waits until the queue is at most half full, which reserves capacity for webhook deliveries.
func (q *taskQueue) addTask(t task, isBlocking bool) bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for !q.keys.ShuttingDown() {
		if queuedTask := q.queuedTasks[t.taskKey]; queuedTask != nil {
			queuedTask.mergeTask(t)
			return true
		}
		if isBlocking && len(q.queuedTasks) > q.maxTasks/2 {
			q.capacityFreed.Wait()
			continue
		}
		if len(q.queuedTasks) >= q.maxTasks {
			return false
		}
		q.queuedTasks[t.taskKey] = &t
		q.keys.Add(t.taskKey)
		return true
	}
	return false
}

// takeTask waits for a task whose key is not running. The caller must pass it to finishTask. ok is false once the
// queue is closed.
func (q *taskQueue) takeTask() (t task, ok bool) {
	key, _ := q.keys.Get()
	q.mutex.Lock()
	defer q.mutex.Unlock()
	// Get continues to return queued keys after shutdown.
	if q.keys.ShuttingDown() {
		return task{}, false
	}
	t = *q.queuedTasks[key]
	delete(q.queuedTasks, key)
	q.runningCount++
	q.capacityFreed.Broadcast()
	return t, true
}

func (q *taskQueue) finishTask(t task) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.runningCount--
	q.keys.Done(t.taskKey)
}

// closeQueue discards the queued tasks. The resync at the next startup finds their pull requests.
func (q *taskQueue) closeQueue() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.keys.ShutDown()
	q.capacityFreed.Broadcast()
}

// countUnfinishedTasks returns the number of queued and running tasks.
func (q *taskQueue) countUnfinishedTasks() int {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	return len(q.queuedTasks) + q.runningCount
}
