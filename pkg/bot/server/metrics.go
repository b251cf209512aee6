package server

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type serverMetrics struct {
	deliveries, reviews, resyncs *prometheus.CounterVec
	reviewSeconds                prometheus.Histogram
	handler                      http.Handler
}

func newServerMetrics(queue *taskQueue) *serverMetrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	newCounter := func(name, help string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"result"})
	}
	factory.NewGaugeFunc(
		prometheus.GaugeOpts{Name: "prbot_reviews_unfinished", Help: "Queued and running reviews."},
		func() float64 { return float64(queue.countUnfinishedTasks()) })
	return &serverMetrics{
		deliveries: newCounter("prbot_deliveries_total", "Webhook deliveries."),
		reviews:    newCounter("prbot_reviews_total", "Finished reviews."),
		resyncs:    newCounter("prbot_sweeps_total", "Scans for open pull requests."),
		reviewSeconds: factory.NewHistogram(prometheus.HistogramOpts{
			Name:    "prbot_review_seconds",
			Help:    "Duration of a review.",
			Buckets: prometheus.ExponentialBuckets(0.25, 2, 12),
		}),
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
	}
}
