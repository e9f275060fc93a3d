package plan

import "strings"

// The words below are folded. Structure decides wherever it can, but it cannot tell
// "Task 1" with its steps from "Phase 1" with its tasks.
var (
	// taskWords are what plans call one piece of work.
	taskWords = keys(strings.Fields(`task tasks story userstory ticket subtask todo workitem
		任务 任務 タスク 課題 작업 태스크 задача задание завдання aufgabe tâche tache tarea tarefa historia história compito attività
		taak zadanie úkol úloha uppgift oppgave opgave tehtävä feladat görev sarcina εργασία tugas nhiệmvụ งาน कार्य مهمة المهمة משימה`))

	// groupWords are what plans call a group of tasks, or a step whose boxes are the work.
	groupWords = keys(strings.Fields(`phase stage step milestone sprint epic part section chapter week day month wave tier level priority round
		iteration batch group track stream workstream module layer release version feature area block pass cycle session slice pr commit
		p m q v w 阶段 階段 步骤 步驟 第 里程碑 フェーズ ステップ 段階 단계 этап фаза шаг неделя спринт fase faza fas etapa étape etape etap paso passo
		schritt woche tag teil meilenstein semana semaine día dia jour hito bloque aşama vaihe giaiđoạn`))

	// topicWords number the parts of a document that are no work at all.
	topicWords = keys(strings.Fields(`option alternative approach example scenario case usecase testcase test question decision risk figure table
		appendix principle rule goal objective persona problem finding pattern strategy solution method flow journey requirement
		criterion assumption constraint lesson note attempt 方案 场景 问题 示例`))

	// statusLabels introduce a task's state.
	statusLabels = keys(strings.Fields("status state 状态 狀態 状態 ステータス 상태 статус estado statut état stato durum stan"))
)
